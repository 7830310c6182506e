"""Files, arrays and environments to models, and back."""
