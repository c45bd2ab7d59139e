# The shipped champion, for `airhockey train`: a league of scripted players, past selves and
# exploiters. It never meets striker, which is kept for testing.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 49152
      batch_size: 6144
      num_epoch: 1
      optimizer: muon
      muon_boost: 6
      weight_decay: 0.02
      learning_rate: 0.0025
      learning_rate_schedule: linear
      beta: 0
      epsilon: 0.2
      epsilon_schedule: constant
      lambd: 0.97
      actor_layers: [128, 128, 64]
      critic_layers: [128, 128, 64]
      activation: swish
      one_thread: true
      initial_deviation: 0.7
      # Learning to aim would otherwise leave too little noise to learn the rest with.
      min_deviation: 0.18
    network_settings:
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.99
    self_play:
      save_steps: 6000000
      swap_steps: 400000
      window: 30
      play_against_latest_model_ratio: 0.4
    time_horizon: 32
    max_steps: 170000000
    summary_freq: 1000000
    checkpoint_interval: 10000000
    keep_checkpoints: 30

env_settings:
  num_areas: 1536
  seed: 2

train_settings:
  # A fresh policy takes some 15 million steps to find a weakness.
  exploiter: {config: default, max_steps: 50000000, step_ratio: 0.3}
  opponents:
    previous: champion-1
  rewards:
    serve: serve_reward.py:triple_bank

# The arm learns to return every puck, then to serve, and then plays the league.
environment_parameters:
  # The league scales each share by how hard that opponent is, which about halves these first two.
  opponent_com: 14
  opponent_amateur: 8
  opponent_keeper: 0.5
  opponent_previous:
    curriculum:
      - name: Serve
        value: 2
        completion_criteria: &serves {measure: progress, behavior: AirHockey, threshold: 0.04}
      - {name: League, value: 0.6}
  opponent_self:
    curriculum:
      - &later {name: Serve, value: 0, completion_criteria: *serves}
      - {name: League, value: 0.3}
  opponent_exploiter:
    curriculum: [*later, {name: League, value: 1.6}]

  trial_attack:
    curriculum:
      - name: Return
        value: 1
        completion_criteria: &returns {measure: progress, behavior: AirHockey, threshold: 0.006}
      - {name: Serve, value: 10, completion_criteria: *serves}
      - {name: League, value: 3}
  trial_points:
    curriculum:
      - {name: Serve, value: 0.5, completion_criteria: *serves}
      - {name: League, value: 2}
  trial_defence: 1
  trial_shots: 0.7
  # The later part of a long rally teaches nothing new.
  episode_decisions:
    curriculum:
      - {name: Serve, value: 100, completion_criteria: *serves}
      - {name: League, value: 250}

  # The policy cannot tell that it sees late, so half of the episodes make it allow for that.
  action_delay: 0.35
  sensing_delay:
    sampler_type: uniform
    sampler_parameters: {min_value: 0, max_value: 1}
  # Each scale is 10% off in about an eighth of episodes.
  restitution_scale: &corners
    sampler_type: multirangeuniform
    sampler_parameters:
      intervals: [[0.9, 0.9003], [0.998, 1.002], [1.0997, 1.1]]
  drive_scale: *corners

  reward_goal:
    curriculum:
      - {name: Return, value: 5, completion_criteria: *returns}
      - {name: Serve, value: 20}
  reward_concede:
    curriculum:
      - {name: Return, value: 0, completion_criteria: *returns}
      - {name: Serve, value: 10}
  reward_serve:
    curriculum:
      - {name: Serve, value: 20, completion_criteria: *serves}
      - {name: League, value: 40}
  # More than this for a shot on target teaches direct shots, which COM saves.
  reward_on_target:
    curriculum:
      - {name: Return, value: 0, completion_criteria: *returns}
      - {name: Serve, value: 0.5}
  # Without a cost for each puck that comes back, the arm is content to draw.
  reward_returned:
    curriculum: [*later, {name: League, value: 3.5}]
  reward_approach:
    curriculum:
      - {name: Return, value: 0.25, completion_criteria: *returns}
      - {name: Serve, value: 0.1, completion_criteria: *serves}
      - {name: League, value: 0.03}
  reward_touch:
    curriculum:
      - {name: Return, value: 1.5, completion_criteria: *returns}
      - {name: Serve, value: 0.3, completion_criteria: *serves}
      - {name: League, value: 0}
  reward_shot:
    curriculum:
      - {name: Return, value: 3, completion_criteria: *returns}
      - {name: Serve, value: 0.5}
  reward_action_change: 0.02
  # Holding the puck for 7 s is a fault in a game.
  reward_own_half: 0.01
