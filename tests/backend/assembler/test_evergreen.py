"""Evergreen, which the general assembler reads from its declarations alone."""

import random
import subprocess

from tdgen.generated import r600

from tdgen.backend import assemble, compile_ir, disassemble
from tdgen.runtime import Codec, Machine

SHADER = """
define amdgpu_ps float @input() {
  %x = call float @llvm.R600.load.input.linear(i32 9)
  %y = call float @llvm.R600.load.input.constant(i32 2)
  %sum = fadd float %x, %y
  %half = fmul float %sum, 0.5
  ret float %half
}
"""


def test_what_the_compiler_prints_gets_bytes_that_give_it_back():
    text = compile_ir(SHADER, "redwood").text
    lines = [line.strip() for line in text.splitlines() if line.startswith("\t") and ";" not in line]
    assert [each.text for each in disassemble(assemble(text, "redwood").data, "redwood").instructions] == lines


def test_random_operands_of_every_instruction_survive_printing_assembling_and_decoding():
    draw, machine, codec = random.Random(0), Machine(r600), Codec(r600)
    channels = r600.registers.REGISTER_CLASSES["Channel"].members
    for name, encoding in r600.encodings.ENCODINGS.items():
        for _ in range(20):
            operands = {
                operand: draw.choice(channels)
                if operand[:3] in ("dst", "src")
                else draw.randint(0, mask >> (mask > 99))
                for operand, mask in encoding.operand_masks().items()
            }
            data = machine.assemble(machine.format(name, operands)).data
            assert data == codec.encode(name, operands)
            assert machine.decode(data) == (name, operands, len(data))


def test_the_bytes_are_llcs(oracle):
    source = """
    define amdgpu_vs void @f(<4 x float> inreg %unused, <4 x float> inreg %in) {
      %x = extractelement <4 x float> %in, i32 0
      %z = extractelement <4 x float> %in, i32 2
      %product = fmul float %x, %z
      %out = insertelement <4 x float> poison, float %product, i32 0
      call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 1)
      ret void
    }
    """

    def llc(*options):
        command = [oracle("llc"), "-mtriple=r600", "-mcpu=redwood", *options]
        return subprocess.run(command, input=source.encode(), capture_output=True, check=True).stdout

    (line,) = [line for line in llc().decode().splitlines() if "MUL_IEEE" in line]
    assert assemble(line.rstrip(", "), "redwood").data in llc("-filetype=obj")
