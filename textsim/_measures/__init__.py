"""What can be measured on a batch of pairs of texts, without learning anything."""
