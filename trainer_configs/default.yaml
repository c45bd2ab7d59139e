# What `airhockey train` runs when it is given no config: 512 tables against COM.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 8192
      batch_size: 2048
      num_epoch: 1
      optimizer: muon
      muon_boost: 12
      # Takes back the growth of the weights under those first long steps.
      weight_decay: 0.07
      learning_rate: 0.004
      learning_rate_schedule: linear
      beta: 0.001
      beta_schedule: linear
      epsilon: 0.3
      epsilon_schedule: linear
      lambd: 0.84
      actor_layers: [64, 64]
      critic_layers: [64, 64]
      # Most early actions are at full speed, so the arm soon finds the puck.
      initial_deviation: 1.5
      min_deviation: 0.15
    network_settings:
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.98
    time_horizon: 32
    max_steps: 40000000
    summary_freq: 500000
    checkpoint_interval: 5000000
    keep_checkpoints: 20

env_settings:
  num_areas: 512

# The arm first learns to return every puck hard, which takes it under a second. Goals then count
# for more than the shaping, and it learns to aim.
environment_parameters:
  opponent_com: 1
  trial_points: 1
  trial_attack:
    curriculum:
      - name: Return
        value: 0.3
        completion_criteria: &returns {measure: progress, behavior: AirHockey, threshold: 0.015}
      - {name: Score, value: 5}
  trial_defence:
    curriculum:
      - {name: Return, value: 1, completion_criteria: *returns}
      - {name: Score, value: 0.3}
  trial_shots:
    curriculum:
      - {name: Return, value: 1.4, completion_criteria: *returns}
      - {name: Score, value: 0.5}

  reward_goal:
    curriculum:
      - {name: Return, value: 4.5, completion_criteria: *returns}
      - {name: Score, value: 20}
  reward_concede:
    curriculum:
      - {name: Return, value: 0, completion_criteria: *returns}
      - {name: Score, value: 5}
  reward_action_change:
    curriculum:
      - {name: Return, value: 0.003, completion_criteria: *returns}
      - {name: Score, value: 0.02}
  reward_approach:
    curriculum:
      - {name: Return, value: 0.25, completion_criteria: *returns}
      - {name: Score, value: 0.1}
  reward_touch:
    curriculum:
      - {name: Return, value: 1.7, completion_criteria: *returns}
      - {name: Score, value: 0.5}
  reward_shot:
    curriculum:
      - {name: Return, value: 3, completion_criteria: *returns}
      - {name: Score, value: 0.7}
  reward_puck_speed:
    curriculum:
      - {name: Return, value: 0.15, completion_criteria: *returns}
      - {name: Score, value: 0}
  reward_own_half:
    curriculum:
      - {name: Return, value: 0.1, completion_criteria: *returns}
      - {name: Score, value: 0.02}
  # Paying for shots on target teaches direct shots, and COM saves those.
  reward_on_target: 0
