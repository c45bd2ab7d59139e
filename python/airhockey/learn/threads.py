"""How many of torch's threads to train on."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import torch

from airhockey.learn.settings import PPOSettings

# Multiplications in a matrix product that one core finishes before a second is of use.
SMALL_PRODUCT = 2048 * 64 * 64


@contextmanager
def one_thread() -> Iterator[None]:
    """Small networks gain nothing from more, and crawl when another program holds a core."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def threads_for(settings: PPOSettings) -> AbstractContextManager[None]:
    """One thread if the networks are small, and otherwise as many as torch is set to use."""
    width = max((*settings.actor_layers, *settings.critic_layers), default=0)
    return one_thread() if settings.batch_size * width**2 <= SMALL_PRODUCT else nullcontext()
