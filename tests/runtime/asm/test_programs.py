"""Whole programs: symbols, directives, branches that grow, output, and limits."""

import pytest

from tdgen.runtime import AssemblyError, Machine
from tdgen.runtime.asm import assembling


def code(machine, text, **options):
    return machine.assemble(text, **options).data.hex()


# What the GNU assembler's manual says of each.
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (".byte 1, -1, 'a', '\\n', 0b11, 017", "01ff610a030f"),
        (".byte 1 + 2 * 3, 1 + 2 & 2, 1 << 2 + 1, -7 / 2, -7 % 2, ~0, !5, 2 > 1", "070305fdffff00ff"),
        (".2byte 0x1234\n.word 1\n.quad -2", "123400000001fffffffffffffffe"),
        ('.ascii "a;b", "\\x41\\101"\n.asciz "\\""', "613b6241412200"),
        (".float 1.5\n.double -2", "3fc00000c000000000000000"),
        (".uleb128 624485\n.sleb128 -123456", "e58e26c0bb78"),
        (".zero 2\n.space 2, 7\n.fill 2, 2, 0x102", "0000070701020102"),
        (".byte 1\n.p2align 2\n.byte 2\n.balign 2, 0xee\n.balign 16, 0, 3", "0100100002ee"),
        (".byte 1\n.org 3\n.byte .", "01000003"),
        (".byte LATE\n.equ LATE, EARLY + 1\nEARLY = 4", "05"),
        (".set i, 1\n.byte i\n.set i, i + 1\n.byte i", "0102"),
        ("1: .byte 1f\n1: .byte 1b, 1f\n1:", "010103"),
        ('"a b": .byte end - "a b"\nend:', "01"),
        (".data\nx: .byte 7\n.text\n.byte x", "0107"),
        (".globl f\n.type f, %function\n.cfi_startproc\n# no\nnop /* a\nb */ @ nop // c", "10001000"),
    ],
)
def test_directives_and_symbols(machine, text, expected):
    assert code(machine, text) == expected


def test_a_file_as_people_save_it(machine):
    assert code(machine, "\ufeffHere:\tNOP\r\n\tB.EQ\tHere ; again\r\n") == "100020fe"


def test_a_branch_counts_from_its_base_and_the_origin_moves_labels(machine):
    assert code(machine, "b.eq next\nnext: .2byte next", origin=0x100) == "20000102"


@pytest.mark.parametrize(("gap", "start"), [(254, "207f"), (256, "e0010082")])
def test_a_branch_grows_only_when_it_must(machine, gap, start):
    assert code(machine, f"b.eq end\n.zero {gap}\nend:") == start + "00" * gap


def test_one_branch_that_grows_can_push_another(machine):
    program = machine.assemble("b.eq a\nb.ne b\n.zero 252\na: .zero 4\nb:")
    assert [each.name for each in program.statements[:2]] == ["FAR", "FAR"]


def test_a_long_chain_of_such_branches_takes_few_passes(machine, monkeypatch):
    count, passes = 60, []
    text = "".join(
        f"b.eq l{n}\n.zero {4 if n == count - 1 else 0}\n{f'l{n - 1}:' * bool(n)} .zero 250\n" for n in range(count)
    )
    text = text.replace(".zero 250", ".zero 252", count - 1) + f".zero 6\nl{count - 1}:"
    lay_out = assembling.Assembler._lay_out
    monkeypatch.setattr(assembling.Assembler, "_lay_out", lambda self: passes.append(1) or lay_out(self))
    program = machine.assemble(text)
    assert len(passes) < 20
    for number, branch in enumerate(each for each in program.statements if each.name):
        name, operands, _ = machine.decode(branch.data)
        assert branch.address + operands["b"] + 2 * (name == "BRANCH") == program.labels[f"l{number}"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a:\na:", "2:1: the label 'a' is already defined"),
        ("a: .equ a, 1", "the symbol 'a' is already defined"),
        ("again: b.eq agian", "the symbol 'agian' is not defined; did you mean 'again'"),
        ("b.eq 1b\n1:", "the symbol '1b' is not defined"),
        (".equ a, b\n.equ b, a", "is not defined"),
        ("b.eq end\n.zero 70000\nend:", "the distance must be a multiple of 2 from -65536 to 65534"),
        ("a: .zero b - a + 1\nb:", "has not settled"),
        (".byte 256", "from -128 to 255, not 256"),
        (".zero 2\n.org 1", "cannot go back"),
        (".balign 3", "a power of 2"),
        ('.ascii "\\q"', "unknown escape"),
        (".macro m", "the directive .macro is not supported"),
        (".byte " + "(" * 500, "at most 200 terms"),
        ("addi r1, " + " " * 1000 + "1", "at most 1000 characters"),
        (".zero 1 << 40", "larger than the limit"),
    ],
)
def test_errors(machine, text, message):
    with pytest.raises(AssemblyError) as failure:
        machine.assemble(text)
    assert message in str(failure.value)


def test_it_goes_on_after_a_bad_line_until_the_limit(machine):
    program = machine.assemble("nop\nbad\ninc r1\nbad\nnop", keep_going=True)
    assert [each.line for each in program.statements] == [1, 3, 5]
    limited = machine.assemble("bad\n" * 9, keep_going=True, max_errors=3)
    assert [each.limit for each in limited.problems] == [None, None, None, "bad_lines"]


def test_the_limit_counts_all_that_is_made(machine):
    with pytest.raises(AssemblyError, match="limit of 100 bytes"):
        machine.assemble(".zero 60\n.zero 60", max_size=100)


def test_intel_hex_across_a_boundary(machine):
    """The checksums are worked out by hand."""
    records = machine.assemble(".byte 1, 2, 3", origin=0xFFFE).intel_hex.split()
    assert records == [":02FFFE000102FE", ":020000040001F9", ":0100000003FC", ":00000001FF"]


def test_a_listing_has_every_line(machine):
    listing = machine.assemble("; first\nx: inc r1\n.zero 9").listing.splitlines()
    assert [" ".join(line.split()) for line in listing] == [
        "1 ; first",
        "2 00000000 11 01 x: inc r1",
        "3 00000002 00 00 00 00 00 00 00 00 .zero 9",
        "0000000a 00",
    ]


def test_control_characters_do_not_reach_a_terminal(machine):
    program = machine.assemble('"a\x1b": .ascii "\x1b[2J"')
    assert "\x1b" not in program.text + program.listing
    assert machine.assemble(program.text).data == b"\x1b[2J"


def test_unknown_bytes_are_passed_by_the_length_of_their_opcode(machine):
    """`inc r1` in the second word of an unknown long instruction is none."""
    program = machine.disassemble(bytes.fromhex("e1071101 1000"), keep_going=True)
    assert [each.text for each in program.statements] == ["nop"]


def test_declared_lengths_are_only_for_unknown_bytes(package):
    machine = Machine(package, dialect=package.assembly.DIALECT._replace(lengths=((0, 0, 2),)))
    lines = machine.dump(bytes.fromhex("f000 e1001101")).splitlines()
    assert [line.split("\t")[1] for line in lines] == ["<unknown>", "set r1, 4353"]


def test_after_an_unknown_opcode_nothing_is_read_until_a_symbol(machine):
    lines = machine.dump(bytes.fromhex("f0001101 20fe"), origin=8, symbols={"f": 8, "g": 12}).splitlines()
    assert [" ".join(line.split()) for line in lines if line] == [
        "0000000000000008 <f>:",
        "8: f0 00 11 01 <unknown>",
        "000000000000000c <g>:",
        "c: 20 fe b.eq 0xa <f+0x2>",
    ]
