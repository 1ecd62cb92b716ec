"""Proofs about a circuit, with counterexamples."""
