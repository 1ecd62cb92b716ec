"""Methods that can prove their result the smallest."""
