"""What `tdgen asm` and `tdgen disasm` share."""
