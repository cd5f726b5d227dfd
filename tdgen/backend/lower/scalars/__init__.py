"""Arithmetic on one scalar of any width, in terms of the operations that have patterns."""
