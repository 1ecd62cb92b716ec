# A bus is a number, so each bit's weight is its place value.
description: Comparison a > b of any width n, in one neuron
params: {n: 4}
inputs: [a$(n-1)..a0, b$(n-1)..b0]
buses: {a: [a$(n-1)..a0], b: [b$(n-1)..b0]}
nodes:
  gt: a > b
expect:
  gt: a > b
