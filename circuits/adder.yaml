# a + b + carry in = 2 * carry out + sum, for each bit. `--param n=64` makes it wider.
description: Ripple-carry adder of any width n, two neurons a bit
params: {n: 4}
inputs: [a$(n-1)..a0, b$(n-1)..b0]
outputs: {s$n: c$n, s$(n-1)..s0: s$(n-1)..s0}
buses: {a: [a$(n-1)..a0], b: [b$(n-1)..b0], s: [s$n..s0]}
nodes:
  c0: 0
  for i in 0..n-1:
    c$(i+1): a$i + b$i + c$i >= 2
    s$i: a$i + b$i + c$i - 2*c$(i+1) >= 1
expect:
  s: a + b
