"""`mlagents-learn` on loopback whatever the trainer, for the benchmarks and tests of stock ones.

Run it as `python -m airhockey.launching.learn`, with the same arguments.
"""

from mlagents.trainers import learn

from airhockey.launching.loopback import LoopbackEnvironment

if __name__ == "__main__":
    learn.UnityEnvironment = LoopbackEnvironment
    learn.main()
