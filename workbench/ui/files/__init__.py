"""Files on their way in: what every page that takes one shows."""
