"""What a change to `.td` files does.

`sides` reads the two versions, from disk or through `git`. `matching` pairs their records by name or by `content`.
`causes` finds the line among the `edits` that each difference comes from, and `effects` compares the two models.
`outline` groups all that for `formats` to print.
"""

from tdgen.review.diff.comparison import Comparison, compare
from tdgen.review.diff.sides import Side, read_paths, read_revisions

__all__ = ["Comparison", "Side", "compare", "read_paths", "read_revisions"]
