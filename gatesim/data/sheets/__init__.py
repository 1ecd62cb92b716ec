"""Rows and cells, from text as people save it or from a data frame. Start at `reading.py`."""
