"""Evaluates expressions: quickly by closures over plain values, or in part by substitution."""
