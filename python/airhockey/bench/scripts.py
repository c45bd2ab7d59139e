"""The installed commands, for benchmarks that start them as users do."""

import sysconfig
from pathlib import Path

_FOLDER = Path(sysconfig.get_path("scripts"))
AIRHOCKEY = str(_FOLDER / "airhockey")
HEADLESS = str(_FOLDER / "airhockey-headless")
