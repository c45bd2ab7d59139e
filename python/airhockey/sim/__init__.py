"""The game, compiled with Numba. `game.Game` is the way in."""
