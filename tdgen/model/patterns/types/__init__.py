"""Type inference: sets of types, what records say about them, and the solver."""
