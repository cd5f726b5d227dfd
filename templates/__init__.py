"""The Jinja layouts of the generated modules, installed as `tdgen.templates`."""
