"""OWL 2 functional syntax, read and written."""
