"""An assembler and a disassembler for any generated package.

    text ─ matching ─▶ a form and its values ─▶ aliases, compression ─▶ an instruction's values ─▶ bytes

Printing takes the same steps backwards. A *kind* reads, prints, encodes and decodes one type of operand, all from
one declaration. A *form* is one way to write an instruction: its own assembly string, or an alias.
"""
