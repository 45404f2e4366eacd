"""The search for a definition, in bits: every candidate for one place is tried at once."""
