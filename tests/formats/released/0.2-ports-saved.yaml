name: ports
inputs: ["a[0]", "a[1]", "b[1]", "b[2]"]
outputs: ["s[2]..s[0]"]
ports: ["s[2]..s[0]", "a[0]", "a[1]", "b[1]", "b[2]"]
buses:
  a: ["a[1]", "a[0]"]
  b: ["b[2]", "b[1]"]
  s: ["s[0]..s[2]"]
nodes:
  n2: {weights: {"a[1]": 1, "b[2]": 1}, bias: -1.5}
  n3.1: {weights: {"a[1]": 1, "b[2]": -1}, bias: -0.5}
  n3.2: {weights: {"a[1]": -1, "b[2]": 1}, bias: -0.5}
  n3: {weights: {n3.1: 1, n3.2: 1}, bias: -0.5}
  n0: {weights: {"a[0]": 1, "b[1]": 1}, bias: -1.5}
  n1: {weights: {n0: 1, n3: 1}, bias: -1.5}
  "s[0]": {weights: {n1: 1, n2: 1}, bias: -0.5}
  "s[1].1": {weights: {n0: 1, n3: -1}, bias: -0.5}
  "s[1].2": {weights: {n0: -1, n3: 1}, bias: -0.5}
  "s[1]": {weights: {"s[1].1": 1, "s[1].2": 1}, bias: -0.5}
  "s[2].1": {weights: {"a[0]": 1, "b[1]": -1}, bias: -0.5}
  "s[2].2": {weights: {"a[0]": -1, "b[1]": 1}, bias: -0.5}
  "s[2]": {weights: {"s[2].1": 1, "s[2].2": 1}, bias: -0.5}
