"""Pieces of derivations that several kinds of answer share."""
