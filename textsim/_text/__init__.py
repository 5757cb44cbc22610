"""From a string to tagged, lemmatised and weighted words."""
