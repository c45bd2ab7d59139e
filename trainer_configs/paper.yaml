# The recipe of Moon and Cho (2024). Lines marked (P) are the paper's; see docs/paper.md.
behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      observation_columns: [0, 1, 2, 3, 4, 5, 6, 7, 8]  # (P)
      actor_layers: [512, 256, 64]  # (P)
      critic_layers: [512, 256, 64]  # (P)
      activation: leaky_relu  # (P)
      policy_head: tanh_softplus  # (P)
      update_interval: 160  # (P) 10 steps of 16 tables
      buffer_size: 20480  # (P)
      batch_size: 2048  # (P)
      num_epoch: 3  # (P)
      batches_per_epoch: 1
      epsilon: 0.1
      epsilon_schedule: constant
      lambd: 0.95
      initial_deviation: 0.8
      learning_rate: 0.0002
      learning_rate_schedule: linear
      beta: 0.001
      beta_schedule: constant
    network_settings:
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.98
    time_horizon: 10  # (P)
    max_steps: 2000000  # (P)
    summary_freq: 20000
    checkpoint_interval: 100000
    keep_checkpoints: 20

env_settings:
  num_areas: 16  # (P)

environment_parameters:
  # (P) No opponent: the puck is fired at the arm.
  opponent_none: 1
  trial_fired: 1
  episode_decisions: 600  # (P)
  # The paper's four reward terms. It gives the size of only one.
  reward_action_change: 0.02
  reward_puck_speed: 0.2
  reward_goal: 20  # (P)
  reward_crease: 0.05
  # The other terms are on by default.
  reward_approach: 0
  reward_touch: 0
  reward_shot: 0
  reward_on_target: 0
  reward_own_half: 0
