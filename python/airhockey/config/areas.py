"""How many tables one player can serve to `mlagents-learn`."""

from airhockey.config.section import ConfigError

# The trainer takes at most 4 MiB in one gRPC message. If every episode ends in the same step, a
# table sends about 700 bytes: a last and a first record for each of two arms, and statistics.
MAX_AREAS = 4096


def check_areas(count: int) -> None:
    if count > MAX_AREAS:
        raise ConfigError(
            ("env_settings", "num_areas"),
            f"{count:,} areas may not fit gRPC's message limit of 4 MiB, so a player takes at most "
            f"{MAX_AREAS:,}. For more, add players with --num-envs.",
        )
