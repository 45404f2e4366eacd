"""OBO files and OBO Graphs JSON, by the mapping of OBO 1.4 to OWL 2."""
