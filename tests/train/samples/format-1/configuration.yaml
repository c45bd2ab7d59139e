# airhockey config, format 1. It runs under airhockey train and under mlagents-learn.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 1024
      update_interval: 0
      batch_size: 512
      num_epoch: 1
      batches_per_epoch: 0
      lambd: 0.95
      epsilon: 0.2
      epsilon_schedule: linear
      beta: 0.005
      beta_schedule: linear
      optimizer: muon
      learning_rate: 0.01
      learning_rate_schedule: linear
      muon_boost: 4.0
      weight_decay: 0.0
      max_grad_norm: 1.0
      precision: bfloat16
      actor_layers:
      - 8
      - 8
      critic_layers:
      - 8
      - 8
      shared_critic: true
      activation: relu
      policy_head: tanh_softplus
      initial_deviation: 0.3333333333333333
      min_deviation: 0.0
      observation_columns: []
    reward_signals:
      extrinsic:
        gamma: 0.99
        strength: 1.0
    max_steps: 8192
    time_horizon: 64
    summary_freq: 50000
    checkpoint_interval: 500000
    keep_checkpoints: 5
    even_checkpoints: false
    threaded: false
    self_play:
      save_steps: 2048
      swap_steps: 1024
      window: 2
      play_against_latest_model_ratio: 0.5
      initial_elo: 1200.0
    network_settings:
      normalize: true
environment_parameters:
  opponent_self: 1.0
  episode_decisions:
    curriculum:
    - name: short
      value: 5.0
      completion_criteria:
        behavior: AirHockey
        measure: progress
        threshold: 0.6
        min_lesson_length: 0
        signal_smoothing: true
        require_reset: false
    - name: long
      value: 20.0
env_settings:
  num_areas: 32
  seed: 5
torch_settings:
  device: null
