"""SAT, linear programs and separability."""
