"""A two-joint robot arm that learns air hockey with PPO."""
