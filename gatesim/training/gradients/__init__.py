"""Gradient descent and back-propagation. Start at `descent.py`."""
