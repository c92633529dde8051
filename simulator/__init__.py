"""Seeded simulations of alignments and small RNA libraries, for test-data/, the tests and the benchmarks."""
