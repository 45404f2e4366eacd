"""What an ontology's own names and hierarchy teach about its words."""
