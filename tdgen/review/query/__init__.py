"""Choosing records, and listing their fields."""

from tdgen.review.query.choice import Choice, chosen
from tdgen.review.query.expressions import Asker
from tdgen.review.query.formats import FORMATS
from tdgen.review.query.sheet import sheet_of

__all__ = ["FORMATS", "Asker", "Choice", "chosen", "sheet_of"]
