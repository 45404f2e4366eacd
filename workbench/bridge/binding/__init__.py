"""What a node stands for in an ontology, and each individual's value for it."""
