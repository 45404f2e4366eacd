"""What the Axioms page keeps: verdicts on learned rules and definitions."""
