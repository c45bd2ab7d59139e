behaviors:
  AirHockey:
    trainer_type: airhockey_ppo
    hyperparameters:
      buffer_size: 1024
      batch_size: 512
      num_epoch: 1
      learning_rate: 0.001
      precision: float32
    network_settings:
      normalize: true
      hidden_units: 16
      num_layers: 1
    max_steps: 4096
    summary_freq: 2048
    checkpoint_interval: 2048
    keep_checkpoints: 3

env_settings:
  num_areas: 128
  seed: 1

environment_parameters:
  episode_decisions: 10
