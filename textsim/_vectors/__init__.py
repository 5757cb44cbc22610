"""Word vectors: the built-in ones, and the files and objects that users bring."""
