# Sized for the 16 tables of the Unity Editor, where steps are scarce and gradients are cheap:
#   mlagents-learn trainer_configs/ppo.yaml --env builds/Headless --run-id demo
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 8192
      batch_size: 1024
      num_epoch: 3
      optimizer: muon
      learning_rate: 0.004
      learning_rate_schedule: linear
      beta: 0.003
      beta_schedule: linear
      epsilon: 0.2
      epsilon_schedule: constant
      lambd: 0.92
      activation: swish
      initial_deviation: 0.5
    network_settings:
      normalize: true
      hidden_units: 64
      num_layers: 3
    reward_signals:
      extrinsic:
        gamma: 0.98
    time_horizon: 64
    max_steps: 1600000
    summary_freq: 50000
    checkpoint_interval: 200000
    keep_checkpoints: 10

env_settings:
  num_areas: 16

environment_parameters:
  opponent_com: 1
  trial_attack: 1
  trial_points: 1
  trial_shots: 1
  reward_on_target: 0
