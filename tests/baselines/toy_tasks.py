"""Small Gymnasium tasks with known answers. Importing this module registers them."""

import signal

import gymnasium
import numpy as np
from gymnasium.spaces import Box

MODULE = __name__


class Echo(gymnasium.Env):
    """Repeat a number from 2 to 6, three times. The error is the cost. There is no time limit."""

    observation_space = Box(0, 6, (2,))
    action_space = Box(2, 6, (1,))

    def __init__(self, accident=None):
        self.accident, self.lifetime = accident, 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state = np.array([self.np_random.uniform(2, 6), 0], np.float32)
        return self.state.copy(), {}

    def step(self, action):
        assert action in self.action_space
        self.state[1] += 1
        self.lifetime += 1
        reward = -abs(float(action[0] - self.state[0]))
        if self.lifetime == 150 and self.accident == "nan":
            reward = np.nan
        if self.lifetime == 150 and self.accident == "ctrl-c":
            signal.raise_signal(signal.SIGINT)
        return self.state.copy(), reward, bool(self.state[1] == 3), False, {}


gymnasium.register("Echo-v0", Echo)
gymnasium.register("BrokenEcho-v0", Echo, kwargs={"accident": "nan"})
gymnasium.register("InterruptedEcho-v0", Echo, kwargs={"accident": "ctrl-c"})
