# What `airhockey sweep` searches when it is given no --space.
hyperparameters.learning_rate: {low: 0.0001, high: 0.01, log: true}
hyperparameters.beta: {low: 0.00001, high: 0.02, log: true}
hyperparameters.epsilon: {low: 0.1, high: 0.4}
hyperparameters.lambd: {low: 0.8, high: 0.99}
hyperparameters.num_epoch: {low: 1, high: 4}
reward_signals.extrinsic.gamma: [0.97, 0.98, 0.99, 0.995]
