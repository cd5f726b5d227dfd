"""The former home of reading a file. `tdgen.base.providers` has it."""

from tdgen.base.providers import DISK, read_stream

__all__ = ["read_source", "read_stream"]

read_source = DISK.read
