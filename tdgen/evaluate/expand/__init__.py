"""Unfolds classes, multiclasses and loops into records."""
