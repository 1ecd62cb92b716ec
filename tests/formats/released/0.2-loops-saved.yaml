name: loops
description: Parameters, loops, inequalities and the notation of a logic course
inputs: [a2..a0, b2..b0]
outputs: [c3, s2..s0, greater, implied, odd, minterms, tie]
buses:
  a: [a2..a0]
  b: [b2..b0]
  s: [c3, s2..s0]
nodes:
  c0: 0
  c1: a0 + b0 + c0 >= 2
  s0: a0 + b0 + c0 - 2*c1 >= 1
  c2: a1 + b1 + c1 >= 2
  s1: a1 + b1 + c1 - 2*c2 >= 1
  c3: a2 + b2 + c2 >= 2
  s2: a2 + b2 + c2 - 2*c3 >= 1
  greater: a > b
  implied: a0 -> b0
  odd: {use: odd_count, inputs: [a2..a0]}
  minterms: a0' b0 + a1 b1'
  tie: 0.1*a0 + 0.2*b0 >= 0.3
expect:
  s: a + b

circuits:
  odd_count:
    inputs: [x0..x2]
    outputs: [y]
    nodes:
      y: xor(x0..x2)
