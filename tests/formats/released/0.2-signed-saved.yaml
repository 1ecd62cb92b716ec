name: negate
inputs: ["a[0]", "a[1]"]
outputs: {"y[0]": "a[0]", "y[1]": "y[1]", "y[2]": "y[2]"}
signed: [a, y]
buses:
  a: ["a[1]", "a[0]"]
  y: ["y[2]..y[0]"]
nodes:
  "y[1].1": {weights: {"a[1]": 1, "a[0]": -1}, bias: -0.5}
  "y[1].2": {weights: {"a[1]": -1, "a[0]": 1}, bias: -0.5}
  "y[1]": {weights: {"y[1].1": 1, "y[1].2": 1}, bias: -0.5}
  "y[2]": {weights: {"a[0]": 1, "a[1]": -1}, bias: -0.5}
