"""The projects in examples/."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tdgen.cli.main import main

EXAMPLES = Path(__file__).parents[1] / "examples"


def run_example(name, output, *arguments):
    assert main([*arguments, "--config", str(EXAMPLES / name / "pyproject.toml"), "-o", str(output)]) == 0


def test_a_c_compiler_reads_the_header(tmp_path):
    awkward = (EXAMPLES / "c_header/uart.td").read_text() + r'def X : DeviceRegister<0, "\"\\ */ é1??/\n", []>;'
    (tmp_path / "uart.td").write_text(awkward, encoding="utf-8")
    run_example("c_header", tmp_path, str(tmp_path / "uart.td"))
    (tmp_path / "main.c").write_text("""
        #include <stdio.h>
        #include "uart/registers.h"
        #ifdef UART_CH0_DATA_RESET
        #error it is unset
        #endif
        int main(void) { printf("%x %x %s", UART_CH1_CONTROL, UART_CH1_CONTROL_PARITY_MASK, UART_X_SUMMARY); }
    """)
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    subprocess.run(["cc", "-std=c99", "-Wall", "-Werror", "main.c"], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "a.out"]).decode() == '18 6 "\\ */ é1??/\n'


@pytest.mark.slow
def test_the_instruction_reference(tmp_path):
    run_example("html_reference", tmp_path)
    assert not list(tmp_path.rglob("*.py"))
    for folder in (tmp_path / "gcn", tmp_path / "r600"):
        links = re.findall(r'href="(.*?)"', (folder / "index.html").read_text())
        assert {*links, "index.html", ".tdgen-files"} == {path.name for path in folder.iterdir()}
    entry = (tmp_path / "gcn/family-ds_read.html").read_text().partition('id="DS_READ_B32"')[2]
    gfx9 = re.search(r"<h3>[^<]*Gfx9[^<]*</h3>(.*)", entry)[1]
    cells = {bits: text for text, bits in re.findall(r">([^<]*)<small>(.*?)</small>", gfx9)}
    # llvm-mc encodes `ds_read_b32 v1, v2 offset:16` for gfx900 as 10 00 6c d8 02 00 00 01.
    assert cells["31:17"] == f"{0xD86C >> 1:015b}"
    assert (cells["63:56"], cells["39:32"], cells["15:0"]) == ("vdst", "addr", "offset")
