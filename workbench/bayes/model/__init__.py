"""The network itself, its rules and its picture."""
