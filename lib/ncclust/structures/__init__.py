"""RNAscClust: consensus, covariation, the structure graph, alignment and covariance models."""
