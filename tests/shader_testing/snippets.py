"""Compiling a few lines of IR, and looking at the result."""

import pytest

from tdgen.backend import compile_ir
from tdgen.base.diagnostics import TdgenError

GPUS = ["tahiti", "tonga", "gfx810", "gfx900", "gfx1010", "gfx1030"]
RESOURCE = "<8 x i32> inreg %r, <4 x i32> inreg %s"


def function(parameters, *body, convention="amdgpu_ps"):
    """A function whose type is that of its last line, a `ret`. Without one, it returns nothing."""
    lines = [*body] if body and body[-1].startswith("ret ") else [*body, "ret void"]
    type = lines[-1].removeprefix("ret ").rsplit(" ", 1)[0]
    return "\n  ".join([f"define {convention} {type} @f({parameters}) {{", *lines]) + "\n}\n"


def compiled(gpu, parameters, *body, convention="amdgpu_ps", **options):
    """The function's instructions, one string each."""
    text = compile_ir(function(parameters, *body, convention=convention), gpu, **options).text
    return [" ".join(line.split()) for line in text.splitlines()[1:] if not line.strip().startswith(";")]


def only(lines, prefix):
    (line,) = (line for line in lines if line.startswith(prefix))
    return line


def mnemonics(lines, prefix=""):
    return [line.split()[0] for line in lines if line.startswith(prefix)]


def refusal(gpu, parameters, *body, **options):
    with pytest.raises(TdgenError) as failure:
        compiled(gpu, parameters, *body, **options)
    return failure.value.diagnostics[0]
