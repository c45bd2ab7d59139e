"""Stable-Baselines3's SAC as a model for `airhockey eval`, `airhockey play` and Unity.

uv run --extra bench python docs/examples/export_sac.py
"""

import gymnasium
from stable_baselines3 import SAC

import airhockey

model = SAC("MlpPolicy", gymnasium.make("AirHockey-v0"), buffer_size=100_000, device="cpu")
model.learn(200)  # It takes far more steps to play well.
airhockey.export_policy(model, "sac.onnx")
print("Score it: airhockey eval sac.onnx --opponent com")
