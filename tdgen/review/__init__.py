"""Tools for reviewing `.td` files: diff, explain, graph and lint."""
