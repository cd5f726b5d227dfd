"""The two families of GPU, and the hooks that their patterns call."""
