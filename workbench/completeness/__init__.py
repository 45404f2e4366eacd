"""The facts that an ontology or a table seems to lack."""
