"""What is particular to Evergreen: the target, and the passes that only it needs."""
