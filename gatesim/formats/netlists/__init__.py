"""The netlists of other tools."""
