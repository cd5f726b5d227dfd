"""The rows that generated modules are made of."""
