"""Warnings of what `llvm-tblgen` accepts in silence. Each rule would sooner miss a mistake than raise a false alarm.

`rules` names them, and each other file named after a subject holds those on it. `run` applies them, less what
`silencing` comments excuse, and `annotations` writes the result for a code host.
"""

from tdgen.review.lint.rules import RULES, LintOptions
from tdgen.review.lint.run import lint, lint_failure, lint_records

__all__ = ["RULES", "LintOptions", "lint", "lint_failure", "lint_records"]
