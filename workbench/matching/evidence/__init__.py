"""Candidate pairs, and what speaks for each."""
