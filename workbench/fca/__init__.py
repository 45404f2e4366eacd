"""Formal concept analysis: contexts, arrows, lattices and implications."""
