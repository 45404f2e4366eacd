"""Numbers that sum up what a case is linked to: how they are written, worked out and proposed."""
