"""Marks, and painting them in each format."""
