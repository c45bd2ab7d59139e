"""One config with every kind of entry, for tests to change."""

PLAIN = """\
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      batch_size: 1000
      buffer_size: 20000
      learning_rate: 0.0003
    network_settings:
      normalize: false
      hidden_units: 64
    max_steps: 2000000
    self_play:
      window: 5
env_settings:
  num_areas: 16
environment_parameters:
  opponent_self: 1
  reward_touch: 0.001
  drive_scale:
    sampler_type: uniform
    sampler_parameters: {min_value: 0.9, max_value: 1.1}
  reward_goal:
    curriculum:
      - name: first
        value: 5
        completion_criteria: {behavior: AirHockey, measure: progress, threshold: 0.5}
      - name: last
        value: 20
"""


def written(folder, old="", new="", encoding="utf-8"):
    """The path of PLAIN, saved with every `old` replaced."""
    assert old in PLAIN
    path = folder / "config.yaml"
    path.write_bytes(PLAIN.replace(old, new).encode(encoding))
    return path
