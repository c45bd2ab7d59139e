"""Runs and records as one HTML page and CSV files. Nothing here imports torch."""
