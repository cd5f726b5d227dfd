"""Warnings of what `llvm-tblgen` accepts in silence. Each rule would sooner miss a mistake than raise a false alarm."""

from tdgen.review.lint.rules import RULES, LintOptions
from tdgen.review.lint.run import lint

__all__ = ["RULES", "LintOptions", "lint"]
