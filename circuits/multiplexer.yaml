# A line is high when s is its number, and lets its input pass. `bit(d, s)` is bit number s of d.
description: Multiplexer with any number n of select bits
params: {n: 2, last: $(2**n - 1)}
inputs: [s$(n-1)..s0, d0..d$last]
buses: {s: [s$(n-1)..s0], d: [d$last..d0]}
nodes:
  for i in 0..last:
    line$i: s == $i
    pass$i: line$i and d$i
  y: or(pass0..pass$last)
expect:
  y: bit(d, s)
