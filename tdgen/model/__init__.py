"""Typed views of the records that use LLVM's generic classes. Nothing here writes text."""
