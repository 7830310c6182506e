"""A question, and the solver runs that answer it in exact numbers."""
