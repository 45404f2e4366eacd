"""The road from a table to an ontology and a network."""
