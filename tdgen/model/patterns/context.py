"""What all the patterns of one target share."""

from __future__ import annotations

from tdgen.model.patterns.facts import Facts
from tdgen.model.patterns.fragments import Expander
from tdgen.model.patterns.operators import Operators
from tdgen.model.patterns.relations import Narrower
from tdgen.model.patterns.signatures import Signatures
from tdgen.model.patterns.type_sets import TypeSets
from tdgen.model.target import Target


class Context:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.limits = target.records.limits
        self.sets = TypeSets(target)
        self.narrower = Narrower(self.sets)
        self.facts = Facts(target, self.sets)
        self.expander = Expander(self.limits)
        self.operators = Operators(self.facts, self.sets)
        self.signatures = Signatures(target, self.sets, self.facts, self.expander)
