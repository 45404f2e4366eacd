"""Questions for an expert, until all rules between some attributes are known."""
