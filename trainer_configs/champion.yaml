# The shipped champion: self-play and scripted opponents, with shaping that fades to goals.
# It never meets striker, which is kept for testing.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 32768
      batch_size: 4096
      num_epoch: 1
      optimizer: muon
      learning_rate: 0.003
      learning_rate_schedule: linear
      beta: 0.004
      beta_schedule: linear
      epsilon: 0.2
      epsilon_schedule: constant
      lambd: 0.92
      actor_layers: [128, 128, 64]
      critic_layers: [128, 128, 64]
      activation: swish
      initial_deviation: 0.5
    network_settings:
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.985
    self_play:
      save_steps: 5000000
      swap_steps: 300000
      team_change: 1000000000
      window: 20
      play_against_latest_model_ratio: 0.4
    time_horizon: 32
    max_steps: 240000000
    summary_freq: 1000000
    checkpoint_interval: 10000000
    keep_checkpoints: 30

env_settings:
  num_areas: 1024
  seed: 1

environment_parameters:
  opponent_com: 4
  opponent_keeper: 2
  opponent_self: 2
  opponent_idle: 0.2

  # Attacks are short, so it takes many to fill half of the steps.
  trial_attack: 5
  trial_points: 1.2
  trial_defence: 1
  trial_shots: 0.7

  action_delay: 0.08
  restitution_scale:
    sampler_type: gaussian
    sampler_parameters: {mean: 1.0, st_dev: 0.02}
  drive_scale:
    sampler_type: gaussian
    sampler_parameters: {mean: 1.0, st_dev: 0.02}

  reward_goal: 20
  reward_action_change: 0.03
  # Holding the puck for 7 s is a fault in a game.
  reward_own_half: 0.02
  reward_on_target: 0
  reward_approach:
    curriculum:
      - name: Shaped
        value: 0.2
        completion_criteria: &early {measure: progress, behavior: AirHockey, threshold: 0.1}
      - name: Goals
        value: 0
  reward_touch:
    curriculum:
      - name: Shaped
        value: 0.5
        completion_criteria: *early
      - name: Goals
        value: 0
  reward_shot:
    curriculum:
      - name: Shaped
        value: 1
        completion_criteria: {measure: progress, behavior: AirHockey, threshold: 0.3}
      - name: Goals
        value: 0
