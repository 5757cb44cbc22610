"""Finding the similar pairs among many texts without scoring them all."""
