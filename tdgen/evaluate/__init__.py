"""From syntax tree to records.

`statements`, `bodies`, `analysis` and `bangs` check each statement once and turn its values into typed `expressions`.
A class becomes a flat `Draft`. `expansion` unfolds loops and multiclasses, and `building` makes each record from a
`Shape` that it shares with others, by running `closures` on concrete values. What those cannot finish goes to
`slow_path`.
"""

from tdgen.evaluate.options import PRELUDE_DIR, ReadOptions
from tdgen.evaluate.reading import read_file, read_text
from tdgen.evaluate.roots import read_roots

__all__ = ["PRELUDE_DIR", "ReadOptions", "read_file", "read_roots", "read_text"]
