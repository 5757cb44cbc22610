"""Transformer networks: finding, fine-tuning, exporting and serving them."""
