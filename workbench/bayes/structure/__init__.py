"""Nodes, states and arcs suggested from data."""
