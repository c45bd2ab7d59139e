# For `airhockey train`: an arm with a real robot's senses, against COM. It sees the puck and the
# opponent 60 ms late and with noise, and its LSTM makes up for some of that.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 16384
      batch_size: 4096
      num_epoch: 1
      optimizer: muon
      muon_boost: 4
      weight_decay: 0.02
      learning_rate: 0.002
      learning_rate_schedule: linear
      beta: 0
      epsilon: 0.2
      epsilon_schedule: constant
      lambd: 0.95
      actor_layers: [128, 64]
      critic_layers: [128, 64]
      activation: swish
      one_thread: true
      initial_deviation: 0.7
      min_deviation: 0.25
    network_settings:
      normalize: true
      memory:
        memory_size: 64
        sequence_length: 16
    reward_signals:
      extrinsic:
        gamma: 0.99
    time_horizon: 32
    max_steps: 48000000
    summary_freq: 1000000
    checkpoint_interval: 5000000
    keep_checkpoints: 20

env_settings:
  num_areas: 1024
  seed: 1

train_settings:
  rewards:
    serve: serve_reward.py:triple_bank

# The arm learns to return every puck, then to serve, and then plays whole points.
environment_parameters:
  sensing_delay: 3
  sensing_noise: 0.05

  opponent_com: 1
  trial_attack:
    curriculum:
      - name: Return
        value: 1
        completion_criteria: &returns {measure: progress, behavior: AirHockey, threshold: 0.02}
      - name: Serve
        value: 4
        completion_criteria: &serves {measure: progress, behavior: AirHockey, threshold: 0.1}
      - {name: Rally, value: 0.5}
  trial_points:
    curriculum:
      - {name: Serve, value: 0.5, completion_criteria: *serves}
      - {name: Rally, value: 2}
  trial_defence: 1
  trial_shots: 0.3
  episode_decisions:
    curriculum:
      - {name: Serve, value: 100, completion_criteria: *serves}
      - {name: Rally, value: 300}

  reward_goal:
    curriculum:
      - {name: Return, value: 5, completion_criteria: *returns}
      - {name: Serve, value: 20}
  # At 15, the arm takes more risks, and can lose over 5% of points.
  reward_concede:
    curriculum:
      - {name: Return, value: 0, completion_criteria: *returns}
      - {name: Serve, value: 35}
  reward_serve:
    curriculum:
      - {name: Serve, value: 20, completion_criteria: *serves}
      - {name: Rally, value: 10}
  reward_on_target:
    curriculum:
      - {name: Return, value: 0, completion_criteria: *returns}
      - {name: Serve, value: 2}
  reward_returned:
    curriculum:
      - {name: Serve, value: 0, completion_criteria: *serves}
      - {name: Rally, value: 1}
  reward_approach:
    curriculum:
      - {name: Return, value: 0.25, completion_criteria: *returns}
      - {name: Serve, value: 0.05}
  reward_touch:
    curriculum:
      - {name: Return, value: 1.5, completion_criteria: *returns}
      - {name: Serve, value: 0.2}
  reward_shot:
    curriculum:
      - {name: Return, value: 3, completion_criteria: *returns}
      - {name: Serve, value: 0.5}
  reward_action_change: 0.02
  reward_own_half: 0.02
