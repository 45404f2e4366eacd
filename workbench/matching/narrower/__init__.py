"""Where a class without an equal belongs in the other ontology."""
