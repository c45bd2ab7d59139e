# Sized for the 16 tables of the Unity Editor, where steps are scarce and gradients are cheap:
#   mlagents-learn trainer_configs/ppo.yaml --env builds/Headless --run-id demo
# The arm learns to return every puck hard. Learning to aim takes the steps of default.yaml.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 4096
      batch_size: 1024
      num_epoch: 3
      optimizer: muon
      muon_boost: 4
      weight_decay: 0.07
      learning_rate: 0.003
      learning_rate_schedule: linear
      beta: 0.001
      epsilon: 0.3
      lambd: 0.84
      activation: swish
      # Most early actions are at full speed, so the arm soon finds the puck.
      initial_deviation: 1.5
      min_deviation: 0.15
    network_settings:
      normalize: true
      hidden_units: 64
      num_layers: 2
    reward_signals:
      extrinsic:
        gamma: 0.98
    time_horizon: 64
    max_steps: 600000
    summary_freq: 20000
    checkpoint_interval: 100000
    keep_checkpoints: 10

env_settings:
  num_areas: 16

environment_parameters:
  opponent_com: 1
  trial_attack: 0.3
  trial_defence: 1
  trial_shots: 1.4
  trial_points: 1
  reward_goal: 4.5
  reward_action_change: 0.003
  reward_approach: 0.25
  reward_touch: 1.7
  reward_shot: 3
  reward_puck_speed: 0.15
  reward_own_half: 0.1
  reward_on_target: 0
