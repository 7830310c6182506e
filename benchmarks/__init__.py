"""Timings. They are not part of the tests; docs/performance.md says how to run them."""
