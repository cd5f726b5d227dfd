"""Matches the arguments given to a class or multiclass with its parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tdgen.base.diagnostics import Note
from tdgen.base.wording import counted, suggest
from tdgen.evaluate.casts import cast, described
from tdgen.evaluate.expand.builder import Misfit
from tdgen.evaluate.expand.classes import Parameter, Template
from tdgen.evaluate.expressions import Const, Expr, Operation, is_loose
from tdgen.evaluate.failures import Failure, Silenced
from tdgen.evaluate.operators.folding import adapted
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import is_a, is_numeric
from tdgen.records import BIT, INT, UNSET, Bits, BitsType, RecordType
from tdgen.syntax import tree

if TYPE_CHECKING:
    from tdgen.evaluate.analyse.values import Analyser


def bind_arguments(
    analyser: Analyser,
    template: Template,
    node: tree.Reference,
    misfits: list[Misfit] | None = None,
    is_parent: bool = False,
) -> dict[str, Expr]:
    """The arguments that are given, converted, and under their keys. Each bad one is reported.

    For a multiclass, those of the wrong type go into `misfits`.
    """
    run, parameters = analyser.run, template.parameters.values()
    if template.has_bad_parameters:
        raise Silenced
    if len(node.args) > len(parameters):
        message = f"'{template.name}' takes {counted(len(parameters), 'template argument')}, not {len(node.args)}"
        raise Failure(
            message, node.args[len(parameters)].pos, run.note(f"'{template.name}' is declared here", template.pos)
        )
    arguments: dict[str, Expr] = {}
    seen_named = has_failed = False
    in_order = iter(parameters)
    for argument in node.args:
        parameter = next(in_order)
        if type(argument) is tree.NamedArgument:
            seen_named, parameter, argument = True, _named(analyser, template, argument, arguments), argument.value
        elif seen_named:
            raise Failure("a positional argument cannot follow a named one", argument.pos)
        try:
            value = analyser.value(argument, parameter.type)  # type: ignore[arg-type]
            if seen_named and value.type is None:
                raise Failure(f"the named argument '{parameter.name}' cannot be '?'", value.pos)
            if type(value) is Const and (value.type is parameter.type or is_a(value.type, parameter.type)):
                pass
            elif is_parent and value.type is INT and type(parameter.type) is BitsType:
                pass  # real files compare it with -1
            elif misfits is not None and not (is_parent and is_numeric(value.type)):
                value = _for_multiclass(run, template, parameter, value, misfits)
            else:
                value = as_argument(run, template, parameter, value)
            arguments[parameter.key] = value
        except Failure as failure:
            run.report(failure)
            has_failed = True
    if has_failed:
        raise Silenced
    if len(arguments) < len(parameters) and (seen_named or len(arguments) < template.least_arguments):
        _require_defaults(run, template, [p for p in parameters if p.key not in arguments], node.pos)
    return arguments


def as_argument(run: Run, template: Template, parameter: Parameter, value: Expr) -> Expr:
    converted = cast(run, value, parameter.type)
    if converted is None:
        raise Failure(_mismatch(template, parameter, value), value.pos, _parameter_note(run, parameter))
    return adapted(run, converted, parameter.type) if is_loose(converted) else converted


def _for_multiclass(run: Run, template: Template, parameter: Parameter, value: Expr, misfits: list[Misfit]) -> Expr:
    """LLVM 12 and older neither check nor convert a multiclass's arguments, and no LLVM does for a parent's.

    Real files rely on that. They give a record of the wrong class or in place of a number or a dag, and write bits
    with a 0 too many. So a wrong value fails only where it is used as what it is not.
    """
    wanted = parameter.type
    if cast(run, value, wanted):
        return as_argument(run, template, parameter, value)
    message, note = _mismatch(template, parameter, value), _parameter_note(run, parameter)
    if run.options.lint:
        run.warn(message, value.pos, "argument-type", note)
    number = cast(run, value, INT) if type(value.type) is BitsType else None
    if number and type(converted := cast(run, number, wanted)) is Const:
        return converted
    misfits.append(Misfit(message, value.pos, note, type(value.type) is type(wanted) is RecordType))
    return Operation("fit", wanted, (value,), value.pos) if wanted is BIT or type(wanted) is BitsType else value


def _mismatch(template: Template, parameter: Parameter, value: Expr) -> str:
    return f"argument '{parameter.name}' of '{template.name}' is {parameter.type}, but {described(value)}"


def _named(analyser: Analyser, template: Template, argument: tree.NamedArgument, given: dict[str, Expr]) -> Parameter:
    name = argument.name.text if isinstance(argument.name, tree.Name) else getattr(argument.name, "constant", None)
    if not isinstance(name, str):
        raise Failure("expected an argument's name before '='", argument.pos)
    if name not in template.parameters:
        analyser.missed("argument", argument.pos, list(template.parameters))
        help = suggest(name, template.parameters)
        raise Failure(f"'{template.name}' has no template argument '{name}'", argument.pos, help=help)
    if template.parameters[name].key in given:
        raise Failure(f"argument '{name}' is given twice", argument.pos)
    if analyser.index:
        analyser.index.uses[argument.pos] = template.parameters[name].pos
    return template.parameters[name]


def _require_defaults(run: Run, template: Template, omitted: list[Parameter], pos: int) -> None:
    missing = [parameter for parameter in omitted if is_required(parameter)]
    if missing:
        names = ", ".join(f"'{parameter.name}'" for parameter in missing)
        message = f"'{template.name}' needs a value for its template argument{'s' * (len(missing) > 1)} {names}"
        help = "a default that holds '?' does not count as one" if missing[0].default else None
        raise Failure(message, pos, _parameter_note(run, missing[0]), help=help)


def is_required(parameter: Parameter) -> bool:
    default = parameter.default
    values = [UNSET] if default is None else [default.value] if type(default) is Const else []
    while values:
        value = values.pop()
        if value is UNSET or (type(value) is Bits and value.holes):
            return True
        values += value if type(value) is tuple else ()
    return False


def _parameter_note(run: Run, parameter: Parameter) -> Note:
    return run.note(f"'{parameter.name}' is declared here", parameter.pos)
