"""The two ways to write a pattern, `Pat` and an instruction's own `Pattern`, read into one form."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tdgen.base.wording import suggest
from tdgen.model.patterns.fragments import Expander
from tdgen.model.patterns.signatures import Signature, Signatures
from tdgen.model.patterns.trees import Kind, PatternError, Tree
from tdgen.records import Dag, Record


class Pattern(NamedTuple):
    """`sources` are the alternatives that its source expands to."""

    sources: tuple[Tree, ...]
    result: Tree
    destinations: tuple[tuple[int, Tree], ...] = ()
    """For the leading results of the source, the instruction's result that `set` gives each to, and how it says so."""
    loose: tuple[Record, ...] = ()
    """The complex patterns whose own type may be overruled where they are operators."""


def read_pat(written: Dag, dags: Sequence[Dag], expander: Expander) -> Pattern | None:
    sources = expander.expand(written)
    if not sources or not dags:
        return None
    if len(dags) > 1:
        raise PatternError("a pattern can have only one result tree", help="nest the instructions")
    results = expander.expand(dags[0])
    if len(results) != 1:
        raise PatternError("the result of a pattern cannot use null_frag, or a fragment with alternatives")
    return _checked(Pattern(sources, _with_transforms(results[0])))


def read_own_pattern(record: Record, dags: Sequence[Dag], expander: Expander, signatures: Signatures) -> Pattern | None:
    if not dags or any(map(expander.mentions_null, dags)):
        return None
    written = dags[0]
    is_set = isinstance(written.operator, Record) and written.operator.name == "set" and bool(written.args)
    sources = expander.expand(written.args[-1], written.names[-1]) if is_set else expander.expand(written)
    if not sources:
        return None
    signature = signatures[record]
    named = {tree.name: tree for tree in sources[0].walk() if tree.name}
    result = Tree(Kind.INSTRUCTION, record).with_operands(_inputs(signature, named))
    destinations = tuple(_destinations(written, signature, expander)) if is_set else ()
    return _checked(Pattern(sources, _with_transforms(result), destinations))


def _inputs(signature: Signature, named: Mapping[str, Tree]) -> tuple[Tree, ...]:
    """The nodes of the source that have the names of the instruction's inputs."""
    inputs: list[Tree] = []
    skipped: list[Tree] = []
    for slot in signature.inputs:
        if slot.name in named:
            inputs += [*skipped, named[slot.name]]
            skipped = []
        elif slot.parts and all(part.name in named for part in slot.parts):
            inputs += [named[part.name] for part in slot.parts]
        elif not slot.defaults:
            message = f"the operand ${slot.name} does not appear in the instruction's pattern"
            raise PatternError(message, help=suggest(f"${slot.name}", [f"${name}" for name in named]))
        elif slot.overridable:
            skipped += slot.defaults
    return tuple(inputs)


def _destinations(dag: Dag, signature: Signature, expander: Expander) -> Iterator[tuple[int, Tree]]:
    outputs = [slot.name for slot in signature.outputs]
    implicit, seen = signature.instruction.defs, set()
    for position, (value, name) in enumerate(zip(dag.args[:-1], dag.names, strict=False)):
        for tree in expander.expand(value, name)[:1]:
            if tree.name in outputs and not tree.operands and tree.name not in seen:
                seen.add(tree.name)
                yield outputs.index(tree.name), tree
            elif tree.head and tree.head.is_a("Register"):
                index = len(outputs) + implicit.index(tree.label) if tree.label in implicit else position
                yield index, Tree(Kind.LEAF, None)
            else:
                choices = ", ".join(f"${output}" for output in outputs) or "none"
                message = f"cannot set {tree.text()}: each destination must be a different output, or a register"
                raise PatternError(message, help=f"the instruction's outputs are: {choices}")


def _with_transforms(tree: Tree) -> Tree:
    """A result tree with the transforms that its fragments carry made into nodes."""
    if tree.operands and not tree.name:
        operands = tuple([_with_transforms(operand) for operand in tree.operands])
        tree = tree if operands == tree.operands else tree.with_operands(operands)
    return Tree(Kind.TRANSFORM, tree.transform).with_operands((tree,)) if tree.transform else tree


def _checked(pattern: Pattern) -> Pattern:
    """Each name in the result must be bound, and each name in the source must serve some purpose."""
    used = {tree.name for tree in pattern.result.walk() if tree.name}
    for source in pattern.sources:
        bound = [tree.name for tree in source.walk() if tree.name]
        if used == set(bound):
            continue
        for name in sorted(used.difference(bound)):
            message = f"${name} is used in the result {pattern.result.text()}, but not bound in {source.text()}"
            raise PatternError(message, help=suggest(f"${name}", [f"${other}" for other in bound]))
        for name, count in Counter(bound).items():
            if count == 1 and name not in used:
                message = f"${name} is bound in {source.text()}, but not used in the result {pattern.result.text()}"
                raise PatternError(message, help="to match a value and ignore it, write srcvalue")
    return pattern
