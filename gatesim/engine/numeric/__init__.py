"""Any circuit on many rows, through matrix products."""
