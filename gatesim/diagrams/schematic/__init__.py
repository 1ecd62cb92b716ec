"""The gate style: symbols, and right-angled wires."""
