"""Instruction selection over a typed DAG."""
