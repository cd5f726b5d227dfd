"""Generated programs and mutated files. docs/limits.md says how to run the long versions."""
