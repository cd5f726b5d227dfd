"""What tells a driver how to launch the code: a comment for each function, and a kernel's descriptor and metadata.

The directives and the metadata are those of code object version 5, in LLVM's "User Guide for AMDGPU Backend".
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tdgen.backend.errors import invalid
from tdgen.backend.interface import Interface, KernelArgument, symbol
from tdgen.backend.machine import Bank, MachineFunction
from tdgen.backend.target import Target


def frame(function: MachineFunction, code: list[str], target: Target) -> list[str]:
    interface, used = function.interface, _registers_used(function)
    facts = [f"{bank.name.lower()} registers: {used[bank]}" for bank in (Bank.VECTOR, Bank.SCALAR)]
    facts.append(f"local memory: {interface.local_bytes}")
    if interface.pixel_inputs:
        facts.append("pixel inputs: {:#x} of {:#x}".format(*interface.pixel_inputs))
    if (denormals := interface.modes[:2]) != (3, 3):
        facts.append("denormal modes: {} and {}".format(*denormals))
    if interface.modes.ieee != function.convention.endswith("_kernel") or not interface.modes.clamps_nan:
        facts.append(f"ieee: {interface.modes.ieee:d}, dx10 clamp: {interface.modes.clamps_nan:d}")
    code = [*code, f"\t; {', '.join(facts)}"]
    if not _is_described(function):
        return code
    name, end = symbol(function.name), f".Lend{function.number}"
    fields = "\n".join(f"\t\t.amdhsa_{key} {value:d}" for key, value in _descriptor(interface, used, target))
    _largest_group(function, target)
    return [
        *(f"\t{line}" for line in (f".amdhsa_code_object_version {interface.code_object_version}", ".text")),
        *(f"\t{line}" for line in (f".protected {name}", f".globl {name}", ".p2align 8", f".type {name},@function")),
        *code,
        f"{end}:",
        *(f"\t{line}" for line in (f".size {name}, {end}-{name}", '.section .rodata,"a",@progbits', ".p2align 6")),
        f"\t.amdhsa_kernel {name}\n{fields}\n\t.end_amdhsa_kernel",
        "\t.text",
    ]


def _is_described(function: MachineFunction) -> bool:
    return function.convention.endswith("_kernel") and bool(function.interface.platform.Describes)


def _registers_used(function: MachineFunction) -> dict[Bank, int]:
    parts = [part for register in function.live_in for part in register.parts]
    parts += [part for item in function.instructions for part in (*item.reads(), *item.writes())]
    places = {part.place for part in parts}
    return {bank: max((number + 1 for where, number in places if where is bank), default=0) for bank in Bank}


def _descriptor(interface: Interface, used: dict[Bank, int], target: Target) -> Iterator[tuple[str, int]]:
    yield "group_segment_fixed_size", interface.local_bytes
    yield "kernarg_size", interface.argument_bytes
    yield from {row.Directive: row.Setting for row in interface.launch}.items()
    yield "next_free_vgpr", max(used[Bank.VECTOR], 1)
    yield "next_free_sgpr", used[Bank.SCALAR]
    names = ("float_denorm_mode_32", "float_denorm_mode_16_64", "ieee_mode", "dx10_clamp")
    yield from zip(names, interface.modes, strict=True)
    yield from ((row.Directive, row.Setting) for row in target.where("DescriptorFields"))


def _largest_group(function: MachineFunction, target: Target) -> int:
    """A work-group's waves must all fit in one compute unit's vector registers at once."""
    used, granule = max(_registers_used(function)[Bank.VECTOR], 1), target.trait("VectorRegisterGranule")
    waves = target.trait("VectorRegistersPerSIMD") // (used + -used % granule) * target.trait("SIMDsPerGroup")
    largest, wanted = (
        min(waves * 32 * target.mask_width, target.trait("LargestGroup")),
        function.interface.largest_group,
    )
    if wanted and wanted > largest:
        message = (
            f"@{function.name} needs {used} vector registers, so a work-group can have {largest} items, not {wanted}"
        )
        raise invalid(message, function.instructions[-1].span, "spilling is not supported")
    return wanted or largest


def metadata(functions: Sequence[tuple[MachineFunction, Target]], target: Target) -> list[str]:
    kernels = [line for function, own in functions if _is_described(function) for line in _kernel(function, own)]
    if not kernels:
        return []
    name = next((row.Identifier for row in target.table("TargetIdentifiers") if row.Name == target.gpu), target.gpu)
    # The instruction cache reads ahead, so some GPUs need something harmless after the last function.
    word = target.trait("EndOfCodeWord")
    padding = [f"\t.p2alignl 6, {word:#x}", f"\t.fill {target.trait('EndOfCodeCount')}, 4, {word:#x}"] if word else []
    header = ["amdhsa.version: [1, 2]", f"amdhsa.target: amdgcn-amd-amdhsa--{name}", "amdhsa.kernels:"]
    return [*padding, "\t.amdgpu_metadata", "---", *header, *kernels, "...", "\t.end_amdgpu_metadata"]


def _kernel(function: MachineFunction, target: Target) -> Iterator[str]:
    interface, used = function.interface, _registers_used(function)
    fields = {
        "symbol": _quoted(f"{function.name}.kd"),
        "kernarg_segment_size": interface.argument_bytes,
        "kernarg_segment_align": interface.argument_align,
        "group_segment_fixed_size": interface.local_bytes,
        "private_segment_fixed_size": 0,
        "wavefront_size": 32 * target.mask_width,
        "sgpr_count": used[Bank.SCALAR] + target.trait("HiddenScalarRegisters"),
        "vgpr_count": used[Bank.VECTOR],
        "max_flat_workgroup_size": _largest_group(function, target),
    }
    yield f"  - .name: {_quoted(function.name)}"
    yield from (f"    .{key}: {value}" for key, value in fields.items())
    if interface.group_size:
        yield f"    .reqd_workgroup_size: {list(interface.group_size)}"
    yield "    .args:" if interface.arguments else "    .args: []"
    yield from (f"      - {{{_argument(argument)}}}" for argument in interface.arguments)


def _argument(argument: KernelArgument) -> str:
    keys = ("offset", "size", "value_kind", "address_space", "pointee_align")
    return ", ".join(f".{key}: {value}" for key, value in zip(keys, argument, strict=True) if value not in ("", None))


def _quoted(text: str) -> str:
    """The tag keeps a name such as `1` or `y` a string."""
    return "!str '" + text.replace("'", "''") + "'"
