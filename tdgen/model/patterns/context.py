"""What all the patterns of one target share."""

from __future__ import annotations

from tdgen.model.patterns.fragments import Expander
from tdgen.model.patterns.operators import Operators
from tdgen.model.patterns.signatures import Signatures
from tdgen.model.patterns.terms import Writer
from tdgen.model.patterns.types.facts import Facts
from tdgen.model.patterns.types.relations import Narrower
from tdgen.model.patterns.types.sets import TypeSets
from tdgen.model.target import Target
from tdgen.records import Record


class Context:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.limits = target.records.limits
        self.sets = TypeSets(target)
        self.narrower = Narrower(self.sets)
        self.facts = Facts(target, self.sets)
        self.expander = Expander(self.limits)
        self.operators = Operators(self.facts, self.sets, target.records)
        self.writer = Writer(target.names)
        self.parameters: dict[Record | int | None, int] = {}
        """The number of the parameter that each stand-in is for. See shapes.py."""
        self.signatures = Signatures(target, self.sets, self.facts, self.expander)
