"""Gymnasium and PettingZoo views of the one game."""
