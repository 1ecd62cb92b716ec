"""Exact two-level minimisation: the primes, their chart, and the search for a cheapest cover."""
