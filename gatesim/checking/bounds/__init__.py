"""Questions about the rows near one row of a wide network, answered by bounds on its sums."""
