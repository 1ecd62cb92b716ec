"""Tables that users bring: data sets, and truth tables as specifications."""
