"""The one place that says what follows from an ontology and what conflicts with it."""
