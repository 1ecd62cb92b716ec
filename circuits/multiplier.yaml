# Long multiplication. Row j adds a times bit j of b to the total so far, shifted right by one.
description: Array multiplier of any width n, from ANDs and adders
params: {n: 4}
inputs: [a$(n-1)..a0, b$(n-1)..b0]
outputs:
  p$(2*n-1)..p$n: row$(n-1).s$n..row$(n-1).s1
  for k in 1..n:
    p$(n-k): row$(n-k).s0
buses: {a: [a$(n-1)..a0], b: [b$(n-1)..b0], p: [p$(2*n-1)..p0]}
nodes:
  for j in 1..n-1:
    row$j:
      use: adder
      params: {n: $n}
      inputs: {a: m$j_$(n-1)..m$j_0, b: row$(j-1).s$n..row$(j-1).s1}
  row0.s$n: 0
  for i in 0..n-1:
    row0.s$i: a$i and b0
    for j in 1..n-1:
      m$j_$i: a$i and b$j
expect:
  p: a * b
