"""Running a Boolean program on many rows."""
