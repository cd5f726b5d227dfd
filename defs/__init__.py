"""The definitions of the AMD GPUs, installed as `tdgen.defs`."""
