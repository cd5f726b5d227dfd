"""From syntax tree to records."""

from tdgen.evaluate.options import ReadOptions

__all__ = ["ReadOptions"]
