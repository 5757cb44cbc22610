"""scikit-learn transformers from pairs of texts to columns of numbers."""
