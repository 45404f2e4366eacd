"""OWL 2 axioms as typed values: read from triples, written as triples, and put into text."""
