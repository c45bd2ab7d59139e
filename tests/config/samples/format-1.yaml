# airhockey config, format 1. It runs under airhockey train and under mlagents-learn.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 20000
      update_interval: 0
      batch_size: 1000
      num_epoch: 3
      batches_per_epoch: 0
      lambd: 0.95
      epsilon: 0.2
      epsilon_schedule: linear
      beta: 0.005
      beta_schedule: linear
      optimizer: adam
      learning_rate: 0.0003
      learning_rate_schedule: linear
      max_grad_norm: 1.0
      precision: auto
      actor_layers:
      - 64
      - 64
      critic_layers:
      - 64
      - 64
      shared_critic: false
      activation: relu
      policy_head: linear
      initial_deviation: 0.3333333333333333
      observation_columns: []
    reward_signals:
      extrinsic:
        gamma: 0.99
        strength: 1.0
    max_steps: 2000000
    time_horizon: 64
    summary_freq: 50000
    checkpoint_interval: 500000
    keep_checkpoints: 5
    even_checkpoints: false
    threaded: false
    self_play:
      save_steps: 20000
      swap_steps: 2000
      window: 5
      play_against_latest_model_ratio: 0.5
      initial_elo: 1200.0
    network_settings:
      normalize: false
environment_parameters:
  opponent_self: 1.0
  reward_touch: 0.001
  drive_scale:
    sampler_type: uniform
    sampler_parameters:
      seed: -1
      min_value: 0.9
      max_value: 1.1
  reward_goal:
    curriculum:
    - name: first
      value: 5.0
      completion_criteria:
        behavior: AirHockey
        measure: progress
        threshold: 0.5
        min_lesson_length: 0
        signal_smoothing: true
        require_reset: false
    - name: last
      value: 20.0
env_settings:
  num_areas: 16
  seed: -1
torch_settings:
  device: null
