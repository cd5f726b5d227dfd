"""A shape's finished trees, with placeholders for its arguments and types: one pair for each alternative."""

from __future__ import annotations

from collections.abc import Sequence
from urllib.parse import unquote

from tdgen.model.patterns.constraints import Typed, TypedPattern, complex_outputs, result_index, width
from tdgen.model.patterns.context import Context
from tdgen.model.patterns.operators import property_names
from tdgen.model.patterns.priority import source_complexity
from tdgen.model.patterns.shapes import Argument
from tdgen.model.patterns.sources import Pattern
from tdgen.model.patterns.terms import Term, as_operand
from tdgen.model.patterns.trees import Kind, PatternError, Tree
from tdgen.model.patterns.types.solver import Variable
from tdgen.model.patterns.variants import Variants

AMBIGUOUS = ""
_CONSTANTS = ("imm", "fpimm")


class OpenTypeError(Exception):
    def __init__(self, typed: Typed, variable: Variable) -> None:
        self.typed, self.variable = typed, variable


class Template:
    """Its formats take the word of each argument, and then each type of the alternative.

    `properties` are those of all the nodes of the source. `root` is the label of the source's root, with its parameter
    if it is one.
    """

    def __init__(
        self, source: Term, text: str, outline: str, result: Term, context: Context, written: Template | None
    ) -> None:
        self.source, self._outline, self.result, self._context = source, outline, result, context
        self.is_variant = written is not None
        self.source_format = text
        self.result_format: str = written.result_format if written else context.writer.result(result)
        self.complexity: int = written.complexity if written else source_complexity(source, context)
        self.properties: frozenset[str] = written.properties if written else _properties(source, context)
        label = source.head.name if source.head else str(source.number) if source.kind is Kind.NUMBER else "?"
        self.root = label, context.parameters.get(source.head or source.number)

    @property
    def outline_format(self) -> str:
        """Takes each argument's identity. Gives the same for sources that differ only in names that are used once."""
        self._outline = self._outline or self._context.writer.outline(self.source, self.source.repeated_names())
        return self._outline

    def filled(self, is_result: bool, arguments: Sequence[Argument], types: Sequence[str]) -> Term:
        """The source or the result of one rule."""
        names = {f"{{{index}}}": unquote(type) for index, type in enumerate(types, len(arguments))}

        return self._filled(self.result if is_result else self.source, is_result, arguments, names)

    def _filled(self, term: Term, is_result: bool, arguments: Sequence[Argument], names: dict[str, str]) -> Term:
        kind, head, types, operands, name, number, checks, passed_to = term
        parameters = self._context.parameters
        if head in parameters:
            head = arguments[parameters[head]].value
            head = as_operand(head) if is_result else head
        elif number in parameters:
            number = arguments[parameters[number]].value
        checks = tuple([arguments[parameters[check]].value if check in parameters else check for check in checks])
        types = tuple([names.get(type, type) for type in types])
        operands = tuple([self._filled(operand, is_result, arguments, names) for operand in operands])
        return Term(kind, head, types, operands, name, number, checks, passed_to)


def templates_of(source: Term, result: Term, context: Context) -> list[Template]:
    """The source as written and then its variants, or none if it can never match."""
    templates: list[Template] = []
    variants, texts = Variants(context).of(source) or (), dict[int, str]()
    for variant, outline in variants:
        text = context.writer.source(variant, texts)
        templates.append(Template(variant, text, outline, result, context, templates[0] if templates else None))
    return templates


def _properties(source: Term, context: Context) -> frozenset[str]:
    properties: set[str] = set()
    for term in source.walk():
        if term.head and term.kind is Kind.NODE:
            properties |= context.operators[term.head].properties
        elif term.head and term.kind is Kind.COMPLEX:
            properties |= property_names(term.head)
    return frozenset(properties)


class Builder:
    """Builds one alternative. The source goes first, to find out what its names stand for."""

    def __init__(self, context: Context, typed: TypedPattern, types: dict[Variable, str], idle: set[Variable]) -> None:
        """`types` has what to write for each variable, and `idle` those of the casts from a type to itself."""
        self._context, self._pattern, self._type_of, self._idle = context, typed, types, idle
        self._spread: dict[str | None, tuple[Term, ...]] = {}
        self._constants: set[str | None] = set()
        self.numbers: list[Typed] = []

    def source(self, typed: Typed) -> Term:
        tree = typed.tree
        types = self._types(typed)
        if tree.kind is Kind.COMPLEX:
            return self._complex(tree, types)
        operands = tuple(map(self.source, typed.operands))
        if tree.kind is Kind.NUMBER:
            self.numbers.append(typed)
        elif tree.head and tree.kind is Kind.NODE:
            if tree.head.name in _CONSTANTS:
                self._constants.add(tree.name)
            elif self._idle and typed.variables and typed.variables[0] in self._idle:
                return operands[0]
        return Term(tree.kind, tree.head, types, operands, tree.name, tree.number, tree.checks, tree.passed_to)

    def _complex(self, tree: Tree, types: tuple[str, ...]) -> Term:
        outputs: list[Term] = []
        for name, count in complex_outputs(tree).items():
            names = [name] if count == 1 and tree.operands else [f"{name}.{index}" for index in range(count)]
            self._spread[name] = tuple([Term(Kind.LEAF, None, name=part) for part in names])
            outputs += self._spread[name]
        return Term(Kind.COMPLEX, tree.head, types, tuple(outputs), tree.name, 0, tree.checks, tree.passed_to)

    def root(self, pattern: Pattern, source: Typed) -> Term:
        typed = self._pattern.result
        if typed.tree.kind is not Kind.INSTRUCTION or typed.tree.name:
            terms = self._result(typed)
            if len(terms) != 1:
                raise PatternError(f"{typed.tree.text()} stands for {len(terms)} operands, so it cannot be the result")
            return terms[0]
        replaced = {result_index(pattern, position): type for position, type in enumerate(self._types(source))}
        return self._instruction(typed, replaced)

    def _result(self, typed: Typed) -> tuple[Term, ...]:
        """A name that a complex pattern binds becomes one term for each operand."""
        tree = typed.tree
        if tree.name:
            if tree.name in self._spread:
                return self._spread[tree.name][: max(width(tree), len(typed.slot.parts) if typed.slot else 1)]
            return (Term(Kind.IMMEDIATE if self._is_immediate(typed) else Kind.LEAF, None, name=tree.name),)
        if tree.kind is Kind.NUMBER:
            self.numbers.append(typed)
            return (Term(Kind.NUMBER, None, number=tree.number),)
        if tree.kind is Kind.INSTRUCTION:
            return (self._instruction(typed, {0: self._types(typed)[0]}),)
        if tree.kind is Kind.TRANSFORM:
            return (Term(Kind.TRANSFORM, tree.head, operands=self._result(typed.operands[0])[:1]),)
        if tree.label == "undef_tied_input":
            undefined = self._context.target.records.get("IMPLICIT_DEF")
            return (Term(Kind.INSTRUCTION, undefined, self._types(typed)),)
        is_fixed = tree.head and tree.head not in self._context.parameters
        return (Term(Kind.LEAF, as_operand(tree.head) if tree.head and is_fixed else tree.head),)

    def _is_immediate(self, typed: Typed) -> bool:
        """A constant is put in a register unless the result says `imm`, or no register can go there."""
        if typed.tree.kind is Kind.NODE and typed.tree.label in _CONSTANTS:
            return True
        if typed.slot is None or typed.tree.name not in self._constants:
            return False
        return not typed.slot.is_register or typed.tree.name == self._pattern.sources[0].tree.name

    def _instruction(self, typed: Typed, used: dict[int, str]) -> Term:
        """Its types are those of its outputs, then of as many implicit defs as it takes to reach those `used`."""
        assert typed.tree.head is not None
        signature = self._context.signatures[typed.tree.head]
        outputs = len(signature.outputs)
        count = min(max(used, default=-1) + 1, outputs + len(signature.instruction.defs))
        types = self._types(typed)[:outputs] + tuple([used.get(index, "untyped") for index in range(outputs, count)])
        operands = tuple([term for operand in typed.operands for term in self._result(operand)])
        return Term(Kind.INSTRUCTION, typed.tree.head, types, operands)

    def _types(self, typed: Typed) -> tuple[str, ...]:
        types = tuple(map(self._type_of.__getitem__, typed.variables))
        if AMBIGUOUS in types:
            raise OpenTypeError(typed, typed.variables[types.index(AMBIGUOUS)])
        return types
