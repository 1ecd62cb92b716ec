"""The circuit file."""
