"""Learning what defines a class from examples of it."""
