"""Plots of decision regions and of training."""
