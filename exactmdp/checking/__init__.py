"""Claims to verdicts and causes."""
