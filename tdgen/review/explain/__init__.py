"""Where a record came from, and why a field has its value."""

from tdgen.review.explain.questions import explain

__all__ = ["explain"]
