# The shipped champion: self-play and scripted opponents, with shaping that fades to goals.
# It never meets striker, which is kept for testing.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 24576
      batch_size: 4096
      num_epoch: 1
      optimizer: muon
      learning_rate: 0.0022
      learning_rate_schedule: linear
      beta: 0.002
      beta_schedule: linear
      epsilon: 0.2
      epsilon_schedule: constant
      # A goal comes some 20 decisions after the shot. At 0.92, the arm never learns to aim.
      lambd: 0.98
      actor_layers: [128, 128, 64]
      critic_layers: [128, 128, 64]
      activation: swish
      # Learning to aim would otherwise leave too little noise to learn defence with.
      min_deviation: 0.13
    network_settings:
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.99
    self_play:
      save_steps: 5000000
      swap_steps: 300000
      team_change: 1000000000
      window: 20
      play_against_latest_model_ratio: 0.4
    time_horizon: 32
    max_steps: 210000000
    summary_freq: 1000000
    checkpoint_interval: 10000000
    keep_checkpoints: 30

env_settings:
  num_areas: 768
  seed: 1

# First the arm learns to aim, on single attacks against COM. Given whole points from the start, it
# settles for guarding the centre line and waiting for mistakes.
environment_parameters:
  opponent_com: 8
  opponent_keeper:
    curriculum:
      - &aim
        name: Aim
        value: 0
        completion_criteria: &aimed {measure: progress, behavior: AirHockey, threshold: 0.13}
      - {name: Play, value: 1}
  opponent_self:
    curriculum: [*aim, {name: Play, value: 1}]
  opponent_idle:
    curriculum: [*aim, {name: Play, value: 0.2}]

  # Attacks are short, so it takes many to fill a quarter of the steps.
  trial_attack: 6
  trial_points:
    curriculum: [*aim, {name: Play, value: 2}]
  trial_defence:
    curriculum:
      - *aim
      - name: Play
        value: 0.5
        completion_criteria: &paused {measure: progress, behavior: AirHockey, threshold: 0.25}
      - name: Chase
        value: 4
        completion_criteria: {measure: progress, behavior: AirHockey, threshold: 0.35}
      - {name: Play, value: 0.5}
  trial_shots:
    curriculum: [*aim, {name: Play, value: 0.7}]
  episode_decisions:
    curriculum:
      - {name: Aim, value: 60, completion_criteria: *aimed}
      - {name: Play, value: 600}
  action_delay:
    curriculum: [*aim, {name: Play, value: 0.05}]

  reward_goal: 20
  reward_concede: 5
  reward_action_change: 0.02
  # Holding the puck for 7 s is a fault in a game.
  reward_own_half: 0.01
  reward_on_target: 0
  # Shaping gets the arm to the resting puck, and later to the moving one. Each time it then ends.
  reward_approach:
    curriculum:
      - name: Reach
        value: 0.2
        completion_criteria: &reached {measure: progress, behavior: AirHockey, threshold: 0.05}
      - &pause
        name: Goals
        value: 0
        completion_criteria: *paused
      - name: Chase
        value: 0.4
        completion_criteria: &chased {measure: progress, behavior: AirHockey, threshold: 0.5}
      - &goals {name: Goals, value: 0}
  reward_touch:
    curriculum:
      - {name: Reach, value: 0.5, completion_criteria: *reached}
      - *pause
      - {name: Chase, value: 1.5, completion_criteria: *chased}
      - *goals
  reward_shot:
    curriculum:
      - {name: Reach, value: 1, completion_criteria: *reached}
      - *pause
      - {name: Chase, value: 1.5, completion_criteria: *chased}
      - *goals
