"""Proofs about two-valued circuits, as one Boolean program that is high where a claim is broken."""
