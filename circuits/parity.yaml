# `xor` counts its high inputs in binary, with a neuron for each digit. The last is the parity.
description: Parity of any number n of inputs
params: {n: 4}
inputs: [x0..x$(n-1)]
nodes:
  y: xor(x0..x$(n-1))
expect:
  y: sum(x0..x$(n-1)) % 2
