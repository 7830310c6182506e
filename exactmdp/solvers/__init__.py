"""The algorithms. They use no names and print nothing."""
