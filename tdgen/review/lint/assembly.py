"""Rules about assembly text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tdgen.base.wording import suggest
from tdgen.model.target import Target
from tdgen.review.lint.rules import Finding, warn_of

RULES = frozenset({"unknown-operand"})
# An escape and `$$` are matched too, so that they are passed over.
_OPERAND = re.compile(r"\\.|\$\$|\$\{?(\w+)", re.ASCII | re.DOTALL)


def check(target: Target) -> Iterator[Finding]:
    for instruction in target.instructions.values():
        known = instruction.operand_list.names
        for name in dict.fromkeys(_OPERAND.findall(instruction.asm)):
            if name and name not in known:
                message = f"the assembly text of '{instruction.name}' has ${name}, which is not one of its operands"
                help = suggest(name, known) or f"its operands are {', '.join(f'${each}' for each in sorted(known))}"
                diagnostic = warn_of(
                    instruction.record, "unknown-operand", message, field="AsmString", help=help if known else None
                )
                yield Finding(diagnostic, (instruction.record.span, name), instruction.name)
