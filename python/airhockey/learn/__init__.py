"""Learning algorithms. Nothing here knows of hockey or of ML-Agents."""
