"""What the public functions return: models and answers by name, in SymPy, as JSON and as pages."""
