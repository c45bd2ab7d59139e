"""The two checks on standard Gymnasium tasks: PPO on Reacher, and DQN on CartPole."""
