"""Mapping a circuit of any size to neurons."""
