"""Networks kept inside ontologies, in UOFBN and in Fukushige's ``prob:`` terms."""
