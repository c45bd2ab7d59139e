"""A callback that logs a figure of its own and ends the run early. From the command line:

airhockey train --set "train_settings.callbacks=[docs/examples/callback.py:until_half]"
"""

from airhockey.config.training import load_config
from airhockey.train.run import train


def until_half(trainer, statistics):
    """Stop once the arm saves half of the shots. The run is then saved as usual."""
    saved = trainer.evaluate(100, kinds=["shots"]).shots.rate()
    if saved > 0.5:
        trainer.stop()
    return {"Mine/Shots Saved": saved}


if __name__ == "__main__":
    result = train(load_config("default"), name="callback", callbacks=[until_half])
    print(f"Half of the shots were saved after {result.steps:,} steps.")
