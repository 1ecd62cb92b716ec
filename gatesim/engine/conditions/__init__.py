"""The value of a formula over a circuit's signals, as `expect` writes one."""
