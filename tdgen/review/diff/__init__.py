"""What a change to `.td` files does.

`versions` reads the two versions. `matching` pairs their records: `sameness` quickly sets aside those that the change
does not reach, and `content` compares the rest. `causes` finds which of the `edited_lines` each difference comes from,
and `effects` builds the parts of the two models that can differ. `outline` groups all that for `formats` to print.
"""

from tdgen.review.diff.comparison import Comparison, compare
from tdgen.review.diff.versions import Version, read_paths, read_versions

__all__ = ["Comparison", "Version", "compare", "read_paths", "read_versions"]
