"""The `airhockey_ppo` trainer for `mlagents-learn`."""
