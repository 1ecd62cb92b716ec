"""Making a valid circuit from nodes, from a graph or from formulas."""
