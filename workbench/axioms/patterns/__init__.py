"""The kinds of axiom that can be learned."""
