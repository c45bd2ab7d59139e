"""Training steps/s on a GPU against Stable-Baselines3 on it, and both on the CPU."""

from airhockey.bench.figure import Figure
from airhockey.bench.learner import compare

WIDTHS = [(64, 64), (256, 256, 128), (512, 512, 512)]
TARGETS = {"cuda": "at least 2", "cpu": ""}


def run(quick: bool) -> list[Figure]:
    figures = []
    for widths in WIDTHS[:1] if quick else WIDTHS:
        networks = {"actor_layers": widths, "critic_layers": widths}
        for device, target in TARGETS.items():
            name = f"{'x'.join(map(str, widths))} on {device}"
            figures += compare(name, networks, {"float32": "", "bfloat16": target}, quick, device)
    return figures
