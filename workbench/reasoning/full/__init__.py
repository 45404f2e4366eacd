"""Classical OWL 2 DL reasoning by rustdl: faults, their reasons, and the check of a change."""
