"""Which rule is sure to take the nodes that a pattern describes.

It reads the text of rows, so a row of one version of a target can be asked of another.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from tdgen.model.names import Names
from tdgen.model.patterns import Rule
from tdgen.records import is_numbered
from tdgen.records.graph import references
from tdgen.runtime.rows import selection as rows
from tdgen.runtime.select.notation import Form, Term, parse

_ROOT = re.compile(r"[^\s\[)]*")
_ANY_VALUE = (Form.VALUE, Form.UNNAMED, Form.REGISTER)


def root_of(row: rows.Rule) -> str:
    """The root operator and its types. Rules with different ones never compete."""
    match = _ROOT.match(row.source)
    return match[0] if match else ""


def conditions_of(row: rows.Rule) -> list[str]:
    modes = [" or ".join(row.modes)] if row.modes else []
    return [*row.predicates, *modes, *(f"not {mode}" for mode in row.unless_modes)]


def readable(text: str, *rules: Rule) -> str:
    """A row calls an anonymous record by a digest, and a person is shown what it is."""
    terms = (term for rule in rules for tree in (rule.source, rule.result) for term in tree.walk())
    records = [record for term in terms for record in (term.head, *term.checks) if record]
    records += references(rule.record.get("Predicates") for rule in rules)
    labels = {Names().of(record): record.label for record in records if is_numbered(record)}
    return re.sub(r"\w+", lambda word: labels.get(word[0], word[0]), text) if labels else text


@dataclass(slots=True)
class _Branch:
    """A trie over the nodes of sources, root first. `rules` holds those that end here, each with its rank."""

    branches: dict[Hashable, _Branch] = field(default_factory=dict)
    rules: list[tuple[int, Rule]] = field(default_factory=list)


class Winners:
    def __init__(self, rules: Iterable[Rule]) -> None:
        """`rules` come in order of priority."""
        self._by_root: dict[str, list[Rule]] = {}
        self._tries: dict[str, _Branch] = {}
        self._terms: dict[str, Term] = {}
        for rule in rules:
            self._by_root.setdefault(root_of(rule.row), []).append(rule)

    def winner(self, row: rows.Rule) -> Rule | None:
        """The first rule that matches all that `row` matches, whenever `row` is enabled."""
        term, predicates = self._term(row.source), set(row.predicates)
        candidates = sorted(_candidates(self._trie(root_of(row)), term), key=lambda ranked: ranked[0])
        for _, rule in candidates:
            is_enabled = predicates.issuperset(rule.row.predicates) and _has_modes_of(rule.row, row)
            if is_enabled and _asks_no_more(self._term(rule.row.source), term, {}):
                return rule
        return None

    def _term(self, source: str) -> Term:
        return self._terms.get(source) or self._terms.setdefault(source, parse(source))

    def _trie(self, root: str) -> _Branch:
        if root not in self._tries:
            self._tries[root] = _Branch()
            for rank, rule in enumerate(self._by_root.get(root, ())):
                branch = self._tries[root]
                for step in _steps(self._term(rule.row.source)):
                    branch = branch.branches.get(step) or branch.branches.setdefault(step, _Branch())
                branch.rules.append((rank, rule))
        return self._tries[root]


def _step(term: Term) -> Hashable:
    return term.types[:1] if term.form in _ANY_VALUE else (term.head, term.types, len(term.operands))


def _matched_operands(term: Term) -> Sequence[Term]:
    """A complex pattern's operands only name what it gives."""
    return term.operands if term.form is Form.OPERATOR else ()


def _steps(term: Term) -> Iterator[Hashable]:
    yield _step(term)
    for operand in _matched_operands(term):
        yield from _steps(operand)


def _candidates(trie: _Branch, term: Term) -> Iterator[tuple[int, Rule]]:
    """The rules whose source is `term`, with any of its subtrees replaced by something wider."""
    pending: list[tuple[_Branch, tuple[Term, ...]]] = [(trie, (term,))]
    while pending:
        branch, terms = pending.pop()
        if not terms:
            yield from branch.rules
            continue
        first, rest = terms[0], terms[1:]
        if exact := branch.branches.get(_step(first)):
            pending.append((exact, (*_matched_operands(first), *rest)))
        pending += [(branch.branches[step], rest) for step in _wider_steps(first) if step in branch.branches]


def _wider_steps(term: Term) -> list[Hashable]:
    """Any value takes in a node, and any constant a number."""
    if term.form is Form.NUMBER:
        return [term.types[:1], ("imm", term.types, 0)]
    return [] if term.form in _ANY_VALUE else [term.types[:1]]


def _has_modes_of(general: rows.Rule, specific: rows.Rule) -> bool:
    modes = (general.modes, general.unless_modes)
    return modes in (((), ()), (specific.modes, specific.unless_modes))


def _asks_no_more(general: Term, specific: Term, bound: dict[str, Term]) -> bool:
    """Whether `specific` has each check of `general`, and the same value wherever that repeats a name."""
    if general.checks and not set(general.checks).issubset(specific.checks):
        return False
    if general.name:
        first = bound.setdefault(general.name, specific)
        if first is not specific and (first.name is None or first.name != specific.name):
            return False
    return all(_asks_no_more(*pair, bound) for pair in zip(general.operands, specific.operands, strict=False))
