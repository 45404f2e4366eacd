"""From findings to posteriors."""
