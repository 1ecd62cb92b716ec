"""Reading netlists: a module for each format, and what they share."""
