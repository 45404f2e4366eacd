"""The exact engine: a junction tree, compiled and run over blocks of cases."""
