"""Ready-made functions over the shipped models."""
