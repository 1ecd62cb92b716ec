"""Proofs for circuits with the same wires, neuron by neuron, as after quantising the weights."""
