"""What other people's projects build with: the hooks for hatchling and setuptools, and the starter project."""
