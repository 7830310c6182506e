"""Models and values to scenes."""
