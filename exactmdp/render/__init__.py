"""Documents to text, LaTeX, Markdown and HTML. Knows no MDP."""
