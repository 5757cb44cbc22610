"""Scores between two texts, from the best match of each word."""
