# airhockey config, format 1.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    reward_signals:
      extrinsic:
        gamma: 0.98
        strength: 1.0
    max_steps: 2000000
    time_horizon: 10
    summary_freq: 20000
    checkpoint_interval: 100000
    keep_checkpoints: 20
    even_checkpoints: false
    threaded: false
    hyperparameters:
      buffer_size: 20480
      update_interval: 160
      batch_size: 2048
      num_epoch: 3
      batches_per_epoch: 1
      lambd: 0.95
      epsilon: 0.1
      epsilon_schedule: constant
      beta: 0.001
      beta_schedule: constant
      optimizer: adam
      learning_rate: 0.0002
      learning_rate_schedule: linear
      muon_boost: 1.0
      weight_decay: 0.0
      max_grad_norm: 1.0
      precision: auto
      actor_layers:
      - 512
      - 256
      - 64
      critic_layers:
      - 512
      - 256
      - 64
      activation: leaky_relu
      shared_critic: false
      policy_head: tanh_softplus
      initial_deviation: 0.8
      min_deviation: 0.0
      observation_columns:
      - 0
      - 1
      - 2
      - 3
      - 4
      - 5
      - 6
      - 7
      - 8
    network_settings:
      normalize: true
environment_parameters:
  opponent_none: 1.0
  trial_fired: 1.0
  episode_decisions: 600.0
  reward_action_change: 0.02
  reward_puck_speed: 0.2
  reward_goal: 20.0
  reward_crease: 0.05
  reward_approach: 0.0
  reward_touch: 0.0
  reward_shot: 0.0
  reward_on_target: 0.0
  reward_own_half: 0.0
env_settings:
  num_areas: 16
  seed: 1
torch_settings:
  device: null
