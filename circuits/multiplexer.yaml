# As a number, `line` is a single 1 whose place depends on s. So d * line shifts input d<s> into
# the top place of d, where `expect` looks for it.
description: Multiplexer with n select bits, up to 10
params: {n: 2, last: $(2**n - 1)}
inputs: [s$(n-1)..s0, d0..d$last]
buses: {s: [s$(n-1)..s0], d: [d$last..d0], line: [line0..line$last]}
nodes:
  for i in 0..last:
    line$i: s == $i
    pass$i: line$i and d$i
  y: or(pass0..pass$last)
expect:
  y: d * line % $(2**(last + 1)) >= $(2**last)
