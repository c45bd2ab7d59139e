# What `airhockey train` runs when it is given no config: 1,024 tables against COM.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 65536
      batch_size: 4096
      num_epoch: 2
      learning_rate: 0.001
      learning_rate_schedule: linear
      beta: 0.001
      beta_schedule: constant
      epsilon: 0.2
      epsilon_schedule: constant
      lambd: 0.95
      actor_layers: [128, 128]
      critic_layers: [128, 128]
    network_settings:
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.99
    time_horizon: 64
    max_steps: 60000000
    summary_freq: 500000
    checkpoint_interval: 5000000
    keep_checkpoints: 20

env_settings:
  num_areas: 1024

environment_parameters:
  opponent_com: 1
  trial_points: 1
