"""Aliases and compression patterns. Each is a set of equations, which reading and printing solve in opposite ways."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from operator import itemgetter
from typing import Any

from ..rows.assembly import Alias, Compression, Step
from ..rows.encodings import Encoding
from .declarations import Declarations
from .equations import Equations, Solver, Values, variables
from .expressions import AsmError, Name, Tree, declared
from .forms import Encoded, Form, InstructionForm, headed
from .kinds import Kind, Undeclared
from .templates import Piece, Slot, split
from .written import Composite

FormOf = Callable[[str], "InstructionForm | None"]


class _Steps:
    """The instructions of a row, and the equations that tie their operands to its variables.

    In those, an operand is called by its instruction's place and its own name, as in `0:rd`.
    """

    def __init__(
        self, declarations: Declarations, steps: Iterable[Step], forms: list[InstructionForm], types: Iterable[str]
    ) -> None:
        self.forms = forms
        self.operands: list[dict[str, str]] = []
        self.kinds: dict[str, Kind] = {}
        self.trees: list[tuple[str, Tree]] = []
        inherited: dict[tuple[str, str], Kind] = {}
        for place, (form, step) in enumerate(zip(forms, steps, strict=True)):
            flat = form.instruction.flat_operands
            free = flat if len(step) > len(flat) else tuple([operand for operand in flat if not operand.tied_to])
            self.operands.append({f"{place}:{operand.name}": operand.name for operand in free})
            for operand, argument in zip(free, step[1:], strict=True):
                self.kinds[f"{place}:{operand.name}"] = form.kinds[operand.name]
                if argument != "":
                    self.trees.append((f"{place}:{operand.name}", _tree(declarations, argument)))
                    inherited.setdefault((str(argument)[1:], operand.type), form.kinds[operand.name])
        self.slots: dict[str, Slot] = {}
        for name, _, type_name in (each.partition(":") for each in types):
            # A variable of its operand's own type has that operand's range.
            kind = inherited.get((name, type_name)) or declarations.variable(type_name or None)
            members = kind.members if isinstance(kind, Composite) and declarations.syntax(type_name).parts else ()
            parts = {f"{name}.{place}": member.kind for place, member in enumerate(members)}
            self.kinds |= parts or {name: kind}
            self.slots[name] = Slot(name, kind, tuple(parts))

    def values_of(self, place: int, solved: Values) -> Values:
        return {name: solved[key] for key, name in self.operands[place].items() if key in solved}

    def constants(self, equations: Equations, place: int) -> Values:
        own = self.operands[place]
        return {
            own[key]: equations.constant(key, tree) for key, tree in self.trees if key in own and not variables(tree)
        }

    def matcher(self, equations: Equations, place: int, wanted: Iterable[str]) -> Solver:
        """A function from the values of one of the instructions to those of all else."""
        own = self.operands[place]
        solve = equations.solver(own, wanted)
        if solve is None:
            return lambda _: None
        # Most instructions are ruled out by a constant, so those are compared first.
        fixed = self.constants(equations, place)
        pairs = list(own.items())
        get, constants = itemgetter(*fixed or [0]), itemgetter(*fixed)(fixed) if fixed else None

        def match(values: Mapping[str, Any]) -> Values | None:
            if fixed and get(values) != constants:
                return None
            return solve({key: values.get(name, 0) for key, name in pairs})

        return match


def _tree(declarations: Declarations, argument: str | int) -> Tree:
    if isinstance(argument, int):
        return argument
    is_name = argument[1:].isidentifier() if argument[0] == "$" else declarations.number_of(argument) is not None
    return Name(argument) if is_name else declared(argument)


class AliasForm(Form):
    """Its values are those of its variables."""

    def __init__(self, declarations: Declarations, row: Alias, form_of: FormOf, variant: int) -> None:
        self.row = row
        forms = [form for step in row.steps if (form := form_of(str(step[0])))]
        unsupported = row.problem or ("it has no encoding" if len(forms) < len(row.steps) else "")
        self._steps = _Steps(declarations, () if unsupported else row.steps, [] if unsupported else forms, row.types)
        pieces: list[Piece] = [
            piece if isinstance(piece, str) else self._steps.slots.get(piece[0]) or Slot("", Undeclared())
            for piece in split(row.text, variant)
        ]
        mnemonic, pieces, self.is_glued = headed(pieces)
        name = forms[0].name if forms else ""
        super().__init__(name, mnemonic, pieces, Encoding(name, sum(form.size for form in forms)))
        self.count = len(row.steps)
        unsupported = unsupported or next((reason for slot in self.slots for reason in slot.kind.missing), "")
        lacking = declarations.lacking(row.predicates)
        self.problem = (
            (lacking and f"needs {lacking}")
            or (unsupported and f"is not supported: {unsupported}")
            or next((form.problem for form in forms if form.problem), "")
        )
        self._equations = Equations(declarations.scope, self._steps.kinds, row.where, self._steps.trees)
        self._variables = [name for slot in self.slots for name in slot.parts or (slot.name,)]

    @cached_property
    def match(self) -> Solver:
        """From an instruction's values to the alias's own, or None if it does not stand for them."""
        return self._steps.matcher(self._equations, 0, self._variables)

    @property
    def constants(self) -> Values:
        """What it fixes of its first instruction."""
        return self._steps.constants(self._equations, 0)

    def copied(self, variable: str) -> str | None:
        """The operand that a variable is just a copy of, if it has no other use."""
        uses = [(key, tree) for key, tree in self._equations.equations if variable in (key, *variables(tree))]
        if len(uses) != 1 or not isinstance(uses[0][1], Name) or variable in self._equations.conditioned:
            return None
        return self._steps.operands[0].get(uses[0][0]) if self._equations.alike(uses[0][0], variable) else None

    @cached_property
    def _solve(self) -> Solver | None:
        return self._equations.solver(self._variables, ())

    def assemble(self, values: Values) -> list[Encoded]:
        solved = self._solve and self._solve(values)
        if solved is None:
            condition = f": {self.row.where} must hold" if self.row.where else ""
            raise AsmError(self.row.message or f"{self.mnemonic} cannot have these operands{condition}")
        encoded = []
        for place, form in enumerate(self._steps.forms):
            try:
                encoded += form.assemble(self._steps.values_of(place, solved))
            except AsmError as failure:
                tree = dict(self._steps.trees).get(f"{place}:{failure.operand}", 0)
                blamed = next((name.partition(".")[0] for name in variables(tree)), None)
                note = "" if isinstance(tree, int | Name) else f"as an operand of {form.mnemonic}, "
                raise AsmError(note + str(failure), blamed) from None
        return encoded


class Rewriting:
    """One direction of a compression pattern."""

    def __init__(self, declarations: Declarations, row: Compression, forms: list[InstructionForm], source: int) -> None:
        self._steps = steps = _Steps(declarations, (row.long, row.short), forms, row.types)
        self._target = 1 - source
        self.form = forms[self._target]
        self._match = steps.matcher(Equations(declarations.scope, steps.kinds, "", steps.trees), source, ())

    def __call__(self, values: Values) -> Values | None:
        """Those of `form`."""
        solved = self._match(values)
        if solved is None:
            return None
        for name, slot in self._steps.slots.items():
            if name in solved and slot.kind.text(solved[name]) is None:
                return None
        return self.form.completed(self._steps.values_of(self._target, solved))

    def encoded(self, values: Values) -> Encoded | None:
        rewritten = self(values)
        try:
            return None if rewritten is None else self.form.assemble(rewritten)[0]
        except AsmError:
            return None
