"""Influence diagrams: what to do, by what margin, and what is worth finding out first."""
