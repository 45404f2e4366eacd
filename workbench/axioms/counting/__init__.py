"""Exact counts for every candidate axiom."""
