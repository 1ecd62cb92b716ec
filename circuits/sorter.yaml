# Output i is high when more than i inputs are, so the ones come first. Gates would need a network.
description: Sorter of any number n of bits, in one layer
params: {n: 4}
inputs: [x0..x$(n-1)]
nodes:
  for i in 0..n-1:
    y$i: sum(x0..x$(n-1)) > $i
expect:
  for i in 0..n-1:
    y$i: at least $(i+1) of (x0..x$(n-1))
