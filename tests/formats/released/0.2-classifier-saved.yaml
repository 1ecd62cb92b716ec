name: classifier
inputs: {x: real, y: real}
outputs: [above, pet.0..pet.2]
ranges: {x: [0, 10], y: [-1, 1]}
nodes:
  above: {weights: {x: -1, y: 1}, bias: 0, label: "$\\theta_1$"}
  pet:
    units: 3
    inputs: [x, y]
    weights:
      - [1, 0]
      - [0, 1]
      - [0, 0]
    bias: [0, 0, 1]
    activation: argmax
    classes: [cat, dog, fish]
