# The arm against its past selves, and against COM so that it keeps its footing:
#   mlagents-learn trainer_configs/self_play.yaml --env builds/Headless --run-id duel
# It has the networks of ppo.yaml and default.yaml, so --initialize-from demo gives it a head start.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 8192
      batch_size: 1024
      num_epoch: 3
      optimizer: muon
      learning_rate: 0.003
      learning_rate_schedule: linear
      beta: 0.003
      beta_schedule: linear
      epsilon: 0.2
      epsilon_schedule: constant
      lambd: 0.92
      activation: swish
      initial_deviation: 0.5
    network_settings:
      normalize: true
      hidden_units: 64
      num_layers: 2
    reward_signals:
      extrinsic:
        gamma: 0.98
    self_play:
      save_steps: 100000
      swap_steps: 20000
      team_change: 200000
      window: 10
      play_against_latest_model_ratio: 0.5
    time_horizon: 64
    max_steps: 5000000
    summary_freq: 50000
    checkpoint_interval: 500000
    keep_checkpoints: 10

env_settings:
  num_areas: 16

environment_parameters:
  opponent_self: 3
  opponent_com: 1
  # The teams take turns to learn, so the starts are the same for both ends.
  trial_attack: 1
  trial_defence: 1
  trial_points: 1
  reward_on_target: 0
