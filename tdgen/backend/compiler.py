"""The compiler: the passes in order, and little else."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import ModuleType
from typing import Any

from tdgen.backend import printing
from tdgen.backend.choice import find_target
from tdgen.backend.errors import invalid
from tdgen.backend.evergreen.interpolation import expand_interpolation, place_inputs
from tdgen.backend.evergreen.target import Evergreen
from tdgen.backend.gcn.descriptors import scalarize_descriptors
from tdgen.backend.gcn.fit_addresses import fit_addresses
from tdgen.backend.gcn.hazards import separate_hazards
from tdgen.backend.gcn.index_register import set_index_register
from tdgen.backend.gcn.pair_local import pair_local_accesses
from tdgen.backend.gcn.scalar_conditions import expand_scalar_conditions
from tdgen.backend.gcn.shrink_dmask import shrink_dmask
from tdgen.backend.gcn.target import Gcn
from tdgen.backend.gcn.waits import insert_waits
from tdgen.backend.gcn.whole_quad import set_whole_quad_mode
from tdgen.backend.gcn.zero_results import zero_results
from tdgen.backend.ir.module import Function
from tdgen.backend.ir.reader import read_module
from tdgen.backend.lower.attributes import feature_changes
from tdgen.backend.lower.function import lower
from tdgen.backend.machine import MachineFunction
from tdgen.backend.passes.allocate import OutOfScalarRegistersError, allocate_registers
from tdgen.backend.passes.coalesce import coalesce_phis
from tdgen.backend.passes.copies import expand_copies
from tdgen.backend.passes.dead_code import remove_dead_code
from tdgen.backend.passes.jumps import shorten_jumps
from tdgen.backend.passes.operands import legalize_operands
from tdgen.backend.passes.verify import verify
from tdgen.backend.select import select
from tdgen.backend.target import Target
from tdgen.base.diagnostics import Diagnostic, TdgenError
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile

_DEFAULTS = Limits()
_PASSES: dict[type[Target], Sequence[Callable[[MachineFunction, Any], None]]] = {
    Gcn: (
        remove_dead_code,
        fit_addresses,
        shrink_dmask,
        pair_local_accesses,
        zero_results,
        expand_scalar_conditions,
        set_index_register,
        legalize_operands,
        set_whole_quad_mode,
        scalarize_descriptors,
        coalesce_phis,
        allocate_registers,
        expand_copies,
        shorten_jumps,
        insert_waits,
        separate_hazards,
    ),
    Evergreen: (
        remove_dead_code,
        place_inputs,
        legalize_operands,
        allocate_registers,
        expand_copies,
        expand_interpolation,
    ),
}


@dataclass(frozen=True, slots=True)
class Compilation:
    text: str
    """The assembly of each function that compiled, under its label."""
    diagnostics: tuple[Diagnostic, ...] = ()
    """What stopped the others. There are none without `keep_going`."""


def compile_ir(
    text: str,
    gpu: str,
    *,
    features: str | Iterable[str] = (),
    package: ModuleType | None = None,
    keep_going: bool = False,
    trace: Callable[[str], object] | None = None,
    name: str = "<input>",
    limits: Limits = _DEFAULTS,
    max_size: int | None = None,
    max_type_size: int | None = None,
    max_operations: int | None = None,
) -> Compilation:
    """Compiles the shaders and kernels in LLVM's textual IR, or raises `TdgenError` at the first that it cannot.

    `features` are changes such as "-enable-prt-strict-null". `package` is a generated package to use in place of
    tdgen's own. `trace` is given each function's text after each stage. Messages call the input `name`.
    The three `max_` arguments are older spellings of three of the `limits`.
    """
    changes = (features,) if isinstance(features, str) else tuple(features)
    target = find_target(gpu, changes, package)
    older = {"input_size": max_size, "type_size": max_type_size, "operations": max_operations}
    limits = replace(limits, **{limit: value for limit, value in older.items() if value is not None})
    if len(text) > limits.input_size:
        raise invalid(f"{name}: {limits.message('input_size')}", None)
    source = SourceFile(name, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    compiled: dict[tuple[MachineFunction, Target], str] = {}
    errors: list[Diagnostic] = []
    for function in read_module(source, limits):
        try:
            if isinstance(function, TdgenError):
                raise function
            own = find_target(gpu, changes + feature_changes(function, target), package)
            stages = partial(_compile, function, len(compiled), own, limits, trace)
            try:
                machine = stages(scalar_arithmetic=True)
            except OutOfScalarRegistersError:
                machine = stages(scalar_arithmetic=False)
            compiled[machine, own] = printing.assembly(machine, own)
        except TdgenError as failure:
            if not keep_going:
                raise
            errors += failure.diagnostics
    trailer = [f"{line}\n" for line in target.trailer(list(compiled))]
    return Compilation("".join([*compiled.values(), *trailer]), tuple(errors))


def _compile(
    function: Function,
    number: int,
    target: Target,
    limits: Limits,
    trace: Callable[[str], object] | None,
    *,
    scalar_arithmetic: bool,
) -> MachineFunction:
    def show(stage: str, lines: Iterable[str]) -> None:
        if trace:
            trace("\n\t".join([f"; *** {function.name} after {stage} ***", *map(str.rstrip, lines)]))

    show("read", printing.describe_ir(function))
    lowered = lower(function, target, limits, scalar_arithmetic=scalar_arithmetic)
    show("lower", printing.describe_dag(lowered))
    code = select(lowered, target)
    machine = MachineFunction(function.name, number, function.convention, lowered.live_in, code, lowered.interface)
    show("select", printing.describe_machine(machine))
    verify(machine, target, after="select")
    for run in _PASSES[type(target)]:
        run(machine, target)
        show(run.__name__, printing.describe_machine(machine))
        verify(machine, target, after=run.__name__)
    return machine
