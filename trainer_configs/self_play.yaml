# Sized for the 16 tables of the Unity Editor:
#   mlagents-learn trainer_configs/ppo.yaml --env builds/Headless --run-id demo
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 8192
      batch_size: 1024
      num_epoch: 3
      learning_rate: 0.001
      learning_rate_schedule: linear
      beta: 0.001
      beta_schedule: constant
      epsilon: 0.2
      epsilon_schedule: constant
      lambd: 0.95
    network_settings:
      normalize: true
      hidden_units: 128
      num_layers: 2
    reward_signals:
      extrinsic:
        gamma: 0.99
    time_horizon: 128
    max_steps: 2500000
    summary_freq: 50000
    checkpoint_interval: 500000
    keep_checkpoints: 10
    self_play:
      window: 10

env_settings:
  num_areas: 16

environment_parameters:
  opponent_com: 1
  opponent_self: 1
  trial_points: 1
