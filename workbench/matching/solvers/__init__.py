"""From evidence and rules to probabilities and a coherent choice."""
