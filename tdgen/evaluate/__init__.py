"""From syntax trees to records.

`analyse/` checks each statement once and turns its values into typed `expressions`, by the rules in `operators/`.
`expand/` unfolds classes, multiclasses and loops into records, whose fields the closures of `compile/` work out.
"""

from tdgen.evaluate.options import PRELUDE_DIR, ReadOptions
from tdgen.evaluate.reading import read_file, read_text
from tdgen.evaluate.roots import read_roots

__all__ = ["PRELUDE_DIR", "ReadOptions", "read_file", "read_roots", "read_text"]
