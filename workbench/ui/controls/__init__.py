"""Inputs that take every edit once, however quickly it is made."""
