"""SPARQL over one ontology, answered in a process that can be stopped."""
