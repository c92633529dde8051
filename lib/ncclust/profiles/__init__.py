"""BlockClust: tags, blocks, labels, attributes, the comb graph and classifiers."""
