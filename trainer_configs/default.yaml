# What `airhockey train` runs when it is given no config: 512 tables against COM.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 16384
      batch_size: 2048
      num_epoch: 1
      optimizer: muon
      learning_rate: 0.004
      learning_rate_schedule: linear
      beta: 0.003
      beta_schedule: linear
      epsilon: 0.2
      epsilon_schedule: constant
      lambd: 0.92
      # Depth and a smooth activation do more for aim than width does.
      actor_layers: [64, 64, 64]
      critic_layers: [64, 64, 64]
      activation: swish
      initial_deviation: 0.5
    network_settings:
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.98
    time_horizon: 32
    max_steps: 20000000
    summary_freq: 250000
    checkpoint_interval: 2500000
    keep_checkpoints: 20

env_settings:
  num_areas: 512

environment_parameters:
  opponent_com: 1
  trial_attack: 3
  trial_points: 1
  trial_shots: 0.4
  # Paying for shots on target teaches direct shots, and COM saves those.
  reward_on_target: 0
