"""Resolves names and checks types, once for each statement however many records it makes."""
