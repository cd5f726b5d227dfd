"""Why a pattern has no types, or too many, in words that name both sides of the conflict."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations

from tdgen.base.diagnostics import Note
from tdgen.model.patterns.trees import PatternError
from tdgen.model.patterns.types.facts import Fact
from tdgen.model.patterns.types.solver import ContradictionError, Solution, Step, Variable
from tdgen.records import Record

_MOST_LINKS = 4


class ConflictError(PatternError):
    records: tuple[Record, ...] = ()
    """Those that have a say in the types that conflict."""


def contradiction(fault: ContradictionError) -> ConflictError:
    error = _in_words(fault)
    variables = (fault.related.first, fault.related.second) if fault.related else (fault.variable,)
    error.records = tuple(fact.record for one in variables for _, fact in fault.solution.history(one) if fact.record)
    return error


def _in_words(fault: ContradictionError) -> ConflictError:
    solution, related = fault.solution, fault.related
    if related is None:
        claim, reasons = _conflict(solution, fault.variable, solution.solver.sets.anything)
        return ConflictError(f"type contradiction: {claim}", *reasons)
    first, second = _text(solution, related.first), _text(solution, related.second)
    one, other = (solution.solver.sets.text(solution.of(variable)) for variable in (related.first, related.second))
    return ConflictError(
        f"type contradiction: '{related.operator.label}' needs {first} to {related.relation.phrase} {second}, "
        f"but the first is {one} and the second {other}",
        *notes(solution, related.first, related.second),
    )


def no_mode_suits(solution: Solution, variables: Sequence[Variable]) -> PatternError:
    """Each variable has a type in some mode, but in each mode one of them has none."""
    sets = solution.solver.sets
    claims: dict[str, list[str]] = {}
    reasons: list[Note] = []
    for index, mode in enumerate(sets.modes):
        lane = sets.only_in(index)
        variable = next(variable for variable in variables if not solution.of(variable) & lane)
        claim, more = _conflict(solution, variable, lane)
        claims.setdefault(claim, []).append(mode)
        reasons += more
    clauses = "; ".join(f"in {' and '.join(modes)}, {claim}" for claim, modes in claims.items())
    return PatternError(f"type contradiction: no hardware mode suits every node: {clauses}", *dict.fromkeys(reasons))


def notes(solution: Solution, *variables: Variable) -> list[Note]:
    """What narrowed each variable."""
    steps = [step for variable in variables for step in _narrowing(solution, variable, solution.solver.sets.anything)]
    return _notes(solution, dict.fromkeys(steps))


def _conflict(solution: Solution, variable: Variable, within: int) -> tuple[str, list[Note]]:
    """Names the two narrowest facts that exclude each other if any two do, and otherwise all."""
    steps, sets = _narrowing(solution, variable, within), solution.solver.sets
    pairs = [[one, other] for one, other in combinations(steps, 2) if not one[1].types & other[1].types & within]
    steps = min(pairs, key=lambda pair: sum(fact.types.bit_count() for _, fact in pair), default=steps)
    if not steps:  # There are no types at all.
        return f"{_text(solution, variable)} needs a type, but no ValueType is defined", []
    subject, last = _text(solution, steps[0][0]), steps[-1][1]
    if not last.types & within:
        claim = f"must be {last.what}, but there is no such type" if last.what else f"has no type, because {last.why}"
        return f"{_text(solution, steps[-1][0])} {claim}", _notes(solution, steps[-1:])
    # A list of types goes last, or its "or" would run into the "and".
    texts = [fact.what or sets.text(sets.everywhere(fact.types, within)) for _, fact in steps]
    *others, final = [f"one of {text}" if " or " in text else text for text in sorted(texts, key=lambda t: " or " in t)]
    claim = f"both {others[0]} and {final}" if len(others) == 1 else f"{'; '.join(others)}; and {final}, all at once"
    return f"{subject} cannot be {claim}", _notes(solution, steps) + _links(solution, steps[0][0], steps[-1][0])


def _narrowing(solution: Solution, variable: Variable, types: int) -> list[Step]:
    steps = []
    for step in solution.history(variable):
        if types & step[1].types != types:
            types &= step[1].types
            steps.append(step)
    return steps


def _links(solution: Solution, start: Variable, end: Variable) -> list[Note]:
    """Why two variables are in one group. That a name stands for one value needs no saying."""
    neighbours: dict[Variable, list[tuple[Variable, str]]] = {}
    for one, other, reason in solution.solver.constraints.same:
        why = reason if isinstance(reason, str) else f"'{reason.label}' asks that"
        neighbours.setdefault(one, []).append((other, why))
        neighbours.setdefault(other, []).append((one, why))
    towards_end, reached = {end: (end, "")}, [end]
    for variable in reached:
        for neighbour, why in neighbours.get(variable, ()):
            if neighbour not in towards_end:
                towards_end[neighbour] = variable, why
                reached.append(neighbour)
    trees = solution.solver.constraints.trees
    links: list[Note] = []
    while start != end and len(links) < _MOST_LINKS:
        following, why = towards_end[start]
        if trees[start].name is None or trees[start].name != trees[following].name:
            pair = f"{trees[start].text()} and {trees[following].text()}"
            links.append(Note(f"{pair} must have the same type, because {why}"))
        start = following
    return links


def _notes(solution: Solution, steps: Iterable[Step]) -> list[Note]:
    return [_note(solution, variable, fact) for variable, fact in steps]


def _note(solution: Solution, variable: Variable, fact: Fact) -> Note:
    message = f"{_text(solution, variable)} is {fact.what or solution.solver.sets.text(fact.types)}, because {fact.why}"
    return Note(message, fact.record.span if fact.record else None)


def _text(solution: Solution, variable: Variable) -> str:
    return solution.solver.constraints.trees[variable].text()
