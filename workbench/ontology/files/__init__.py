"""Ontologies from files and to files."""
