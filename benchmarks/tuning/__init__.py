"""Programs that choose the tuned numbers in the library."""
