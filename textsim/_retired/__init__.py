"""What only "paraphrase-2", "entailment-2" and models made from them need.

The loader imports it on meeting such a model, and nothing else may. Their scores depend on every
line, so nothing here is mended.
"""
