"""Settings in, files out: the main job for the command line, Python and build tools."""
