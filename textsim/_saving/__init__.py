"""Saved models: one zip of JSON and arrays, which loads without running any code."""
