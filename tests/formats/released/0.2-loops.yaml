name: loops
description: Parameters, loops, inequalities and the notation of a logic course
params: {n: 3}
inputs: [a$(n-1)..a0, b$(n-1)..b0]
outputs: [c$n, s$(n-1)..s0, greater, implied, odd, minterms, tie]
buses: {a: [a$(n-1)..a0], b: [b$(n-1)..b0], s: [c$n, s$(n-1)..s0]}
nodes:
  c0: 0
  for i in 0..n-1:
    c$(i+1): a$i + b$i + c$i >= 2
    s$i: a$i + b$i + c$i - 2*c$(i+1) >= 1
  greater: a > b
  implied: a0 -> b0
  odd: {use: odd_count, params: {k: $n}, inputs: [a]}
  minterms: a0' b0 + a1 b1'
  tie: 0.1*a0 + 0.2*b0 >= 0.3
expect:
  s: a + b

circuits:
  odd_count:
    params: {k: 2}
    inputs: [x0..x$(k-1)]
    nodes:
      y: xor(x0..x$(k-1))
