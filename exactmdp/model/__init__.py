"""A model as it was written, its policies, and the normal form that solvers see."""
