"""Answers to documents, in a notation."""
