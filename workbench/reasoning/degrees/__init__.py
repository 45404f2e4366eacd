"""The parts of the reasoner: axioms become rules, which are fired on all facts at once."""
