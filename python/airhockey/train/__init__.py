"""Training in the built-in simulator."""
