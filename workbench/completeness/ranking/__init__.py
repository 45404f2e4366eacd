"""Which empty cells are most likely gaps, and why."""
