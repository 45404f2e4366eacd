"""Formal contexts from an ontology's relations."""
