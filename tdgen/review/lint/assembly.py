"""Rules about assembly text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tdgen.base.diagnostics import Note
from tdgen.base.wording import counted, suggest
from tdgen.model.assembly import Assembly
from tdgen.model.target import Target
from tdgen.review.lint.rules import Finding, warn_of
from tdgen.review.wording import some_of

RULES = frozenset({"unknown-operand"})
DECLARATION_RULES = frozenset({"undeclared-operand"})
# An escape and `$$` are matched too, so that they are passed over.
_OPERAND = re.compile(r"\\.|\$\$|\$\{?(\w+)", re.ASCII | re.DOTALL)


def check(target: Target) -> Iterator[Finding]:
    for instruction in target.instructions.values():
        known = instruction.operand_list.names
        for name in dict.fromkeys(_OPERAND.findall(instruction.asm)):
            if name and name not in known:
                message = (
                    f"the assembly text of '{instruction.record.label}' has ${name}, which is not one of its operands"
                )
                help = suggest(name, known) or f"its operands are {', '.join(f'${each}' for each in sorted(known))}"
                diagnostic = warn_of(
                    instruction.record, "unknown-operand", message, field="AsmString", help=help if known else None
                )
                yield Finding(diagnostic, (instruction.record.span, name), instruction.name)


def undeclared(assembly: Assembly, *, is_asked_for: bool) -> Iterator[Finding]:
    """Definitions that declare nothing for an assembler may well not be meant for one."""
    for each in assembly.undeclared if assembly.is_declared or is_asked_for else ():
        held = counted(len(each.instructions), "instruction")
        hooks = ", ".join(each.hooks)
        if each.record.is_a("Instruction"):
            message, row, key = f"no declaration stands for {hooks}", "AsmInstructions", each.hooks[0]
        else:
            message, row, key = f"'{each.record.label}' has no declaration for {hooks}", "AsmOperands", each.record.name
        help = f'say what it does, in an {row} row with the key "{key}"' if not each.record.anonymous else None
        note = Note(f"it holds back {some_of(each.instructions)}")
        message += f", so {held} cannot be assembled"
        yield Finding(warn_of(each.record, "undeclared-operand", message, note, help=help))
