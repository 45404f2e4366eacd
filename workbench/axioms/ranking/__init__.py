"""From counts to the few axioms that a person should read."""
