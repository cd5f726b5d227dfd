"""The selection table: patterns with their fragments inlined, their types inferred and their variants made."""

from tdgen.model.patterns.effects import Effects
from tdgen.model.patterns.rules import Rule, canonical
from tdgen.model.patterns.selection import Patterns, Selection, build_selection
from tdgen.model.patterns.terms import Term
from tdgen.model.patterns.trees import Kind

__all__ = ["Effects", "Kind", "Patterns", "Rule", "Selection", "Term", "build_selection", "canonical"]
