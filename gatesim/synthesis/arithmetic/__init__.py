"""Finding weighted sums in a function, whatever gates compute them."""
