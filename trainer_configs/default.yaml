# What `airhockey train` runs when it is given no config: 1,024 tables against COM.
# ppo.yaml and self_play.yaml have the same networks, so any of their runs fine-tunes under another.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 16384
      batch_size: 4096
      num_epoch: 1
      optimizer: muon
      muon_boost: 12
      # Takes back the growth of the weights under those first long steps.
      weight_decay: 0.02
      learning_rate: 0.004
      learning_rate_schedule: linear
      beta: 0
      epsilon: 0.2
      # A goal comes some 20 decisions after its shot.
      lambd: 0.96
      activation: swish
      # A second gains these networks little, and stalls them while you watch in a browser.
      one_thread: true
      initial_deviation: 0.7
      # Left alone, the noise soon vanishes, and the arm keeps the first shot that it found.
      min_deviation: 0.35
    network_settings:
      normalize: true
      hidden_units: 64
      num_layers: 2
    reward_signals:
      extrinsic:
        gamma: 0.985
    time_horizon: 32
    max_steps: 30000000
    summary_freq: 500000
    checkpoint_interval: 5000000
    keep_checkpoints: 20

env_settings:
  num_areas: 1024

# The arm first learns to return every puck hard. Goals then count for more than the shaping, and
# it learns to aim, mostly on single attacks. Last, it plays more whole points.
environment_parameters:
  opponent_com: 1
  trial_attack:
    curriculum:
      - name: Return
        value: 0.3
        completion_criteria: &returns {measure: progress, behavior: AirHockey, threshold: 0.02}
      - name: Aim
        value: 8
        completion_criteria: &aims {measure: progress, behavior: AirHockey, threshold: 0.55}
      - {name: Rally, value: 3.5}
  trial_points:
    curriculum:
      - {name: Aim, value: 1, completion_criteria: *aims}
      - {name: Rally, value: 1.5}
  trial_defence:
    curriculum:
      - {name: Return, value: 1, completion_criteria: *returns}
      - {name: Aim, value: 0.3}
  trial_shots:
    curriculum:
      - {name: Return, value: 1.4, completion_criteria: *returns}
      - {name: Aim, value: 0.5}

  reward_goal:
    curriculum:
      - {name: Return, value: 4.5, completion_criteria: *returns}
      - {name: Aim, value: 20}
  reward_concede:
    curriculum:
      - {name: Return, value: 0, completion_criteria: *returns}
      - {name: Aim, value: 5}
  reward_action_change:
    curriculum:
      - {name: Return, value: 0.003, completion_criteria: *returns}
      - {name: Aim, value: 0.02}
  reward_approach:
    curriculum:
      - {name: Return, value: 0.25, completion_criteria: *returns}
      - {name: Aim, value: 0.1}
  reward_touch:
    curriculum:
      - {name: Return, value: 1.7, completion_criteria: *returns}
      - {name: Aim, value: 0.3}
  reward_shot:
    curriculum:
      - {name: Return, value: 3, completion_criteria: *returns}
      - {name: Aim, value: 0.3, completion_criteria: *aims}
      - {name: Rally, value: 0.6}
  reward_puck_speed:
    curriculum:
      - {name: Return, value: 0.15, completion_criteria: *returns}
      - {name: Aim, value: 0}
  reward_own_half:
    curriculum:
      - {name: Return, value: 0.1, completion_criteria: *returns}
      - {name: Aim, value: 0.01}
  # Paying for shots on target teaches direct shots, and COM saves those.
  reward_on_target: 0
