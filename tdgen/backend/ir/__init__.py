"""LLVM's textual IR, as far as straight-line shaders need it."""
