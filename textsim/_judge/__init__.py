"""The judge: one small network, exact facts, and the way to both for texts of any length.

Saved models depend on every value that this folder gives.
"""
