"""Karnaugh maps, as text and as figures."""
