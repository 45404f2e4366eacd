"""The fast path: what follows, as sparse yes-or-no matrices."""
