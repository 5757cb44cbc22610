"""Scores between two words, computed for many pairs at once."""
