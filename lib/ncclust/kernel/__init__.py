"""NSPDK, MinHash, neighbour search and rescoring. Knows graphs and vectors, nothing of RNA."""
