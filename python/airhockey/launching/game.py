"""An environment that names the likely cause when its game does not start, stalls or stops."""

import signal
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mlagents_envs.base_env import DimensionProperty
from mlagents_envs.env_utils import validate_environment_path
from mlagents_envs.exception import (
    UnityCommunicatorStoppedException,
    UnityEnvironmentException,
    UnityObservationException,
    UnityTimeOutException,
)

from airhockey.launching.guard import Guard
from airhockey.launching.handoff import Handoff
from airhockey.launching.headless import put_player_on_path
from airhockey.launching.logs import player_complaint, player_log
from airhockey.launching.loopback import OPT_OUT, LoopbackCommunicator, LoopbackEnvironment

POLL_SECONDS = 0.2
QUOTED_LINES = 10
# A file's time may lag the clock.
_CLOCK_SLACK_SECONDS = 2

_NO_DECISION = (
    "An agent needs a Decision Requester, or to call RequestDecision, and its Behavior Type "
    "should be Default."
)
_NO_AGENT = "The scene needs an enabled Agent whose Behavior Type is Default."
_NO_DISPLAY = "On a machine with no display, add --no-graphics."

_CHANNELS_LAST = (*[DimensionProperty.TRANSLATIONAL_EQUIVARIANCE] * 2, DimensionProperty.NONE)


def check_build(build: str) -> None:
    if validate_environment_path(build) is None:
        raise UnityEnvironmentException(
            f"--env {build} does not match any build for this system. ML-Agents deletes .app, .exe "
            "and .x86 wherever they stand in that path, and reads [ as a wildcard."
        )


class _Replies:
    """Stands in for the pipe from the game, so that no wait for it is blind or endless."""

    def __init__(self, pipe: Any, wait: Callable[[Any], None]) -> None:
        self._pipe, self._wait = pipe, wait
        self.send, self.close = pipe.send, pipe.close

    def recv(self) -> Any:
        self._wait(self._pipe)
        return self._pipe.recv()


class _Communicator(LoopbackCommunicator):
    servicer = Handoff

    def poll_for_timeout(self, poll_callback: object = None) -> None:
        """`_Replies` waits instead. ML-Agents leaves this out before one of its messages."""


class GameEnvironment(LoopbackEnvironment):
    """A game that quits raises `UnityCommunicatorStoppedException`, once it has played."""

    def __init__(self, file_name: str | None, **options: Any) -> None:
        self._launched = time.time() - _CLOCK_SLACK_SECONDS
        self._connected = self._played = False
        self._guard: Guard | None = None
        if file_name:
            check_build(file_name)
        put_player_on_path(file_name)
        try:
            super().__init__(file_name, **options)
        except BaseException as error:
            if hasattr(self, "_communicator"):
                self._close(0)
            if isinstance(error, OSError):
                problem = f"cannot run {file_name}: {error.strerror}. Is it built for this system?"
                raise UnityEnvironmentException(problem) from None
            raise

    @property
    def log(self) -> Path:
        return Path(self._log_folder or "", f"Player-{self._worker_id}.log")

    def reset(self) -> None:
        try:
            super().reset()
        except UnityCommunicatorStoppedException:
            raise self._ended(0) from None
        self._played = True

    def _send_academy_parameters(self, parameters: Any) -> Any:
        """ML-Agents calls this as soon as it has launched the player."""
        if self._process:
            self._guard = Guard(self._process.pid)
        return super()._send_academy_parameters(parameters)

    def _close(self, timeout: int | None = None) -> None:
        try:
            super()._close(timeout)
        finally:
            guard, self._guard = self._guard, None
            if guard:
                guard.close()

    def _get_communicator(self, worker_id: int, port: int, timeout: int) -> _Communicator:
        communicator = _Communicator(worker_id, port, timeout)
        link = communicator.unity_to_external
        link.parent_conn = _Replies(link.parent_conn, self._wait)
        return communicator

    def _update_behavior_specs(self, output: Any) -> None:
        super()._update_behavior_specs(output)
        for sensor in (s for spec in self._env_specs.values() for s in spec.observation_specs):
            if sensor.dimension_property == _CHANNELS_LAST:
                raise UnityObservationException(
                    f"the sensor '{sensor.name}' of shape {sensor.shape} has its channels last, "
                    "which this mlagents cannot read. Update the game's package "
                    "com.unity.ml-agents to 3.0 or later."
                )

    def _update_state(self, output: Any) -> None:
        try:
            super()._update_state(output)
        except RuntimeError as error:  # NaN or infinity
            raise UnityObservationException(
                f"{error} Look for a division by zero, or physics that has blown up, in what the "
                "agent observes and is paid."
            ) from None
        except UnityObservationException as error:
            raise UnityObservationException(
                f"{error} All agents of one Behavior Name need the same sensors, of fixed sizes."
            ) from None

    def _wait(self, pipe: Any) -> None:
        deadline = time.monotonic() + self._timeout_wait
        while not pipe.poll(POLL_SECONDS):
            if self._process and self._process.poll() is not None:
                raise self._ended(self._process.returncode)
            if time.monotonic() > deadline:
                if self._process:
                    self._process.kill()  # Else closing would wait for it as long again.
                raise UnityTimeOutException(self._with_log(self._why_silent()))
        self._connected = True

    def _why_silent(self) -> str:
        wait = f"{self._timeout_wait} s (--timeout-wait)"
        if not self._connected and not self._process:
            return (
                f"no game connected to port {self._port} within {wait}. Press Play after starting "
                f"the trainer. {_NO_AGENT} If the trainer is in a container, set {OPT_OUT}=1."
            )
        if not self._connected:
            return (
                f"the game did not connect within {wait}. It may be slow to load, or wait at a "
                f"menu. {_NO_AGENT} {_NO_DISPLAY}"
            )
        if not self._played:
            return f"the game connected, but asked for no decision within {wait}. {_NO_DECISION}"
        halted = "A script may hang" if self._process else "The Editor may be paused or gone"
        return (
            f"the game has asked for no decision for {wait}. {halted}, Run In Background may be "
            "off, Time.timeScale may be 0, or all its agents may be disabled."
        )

    def _ended(self, status: int) -> Exception:
        if status == 0 and self._played:
            return UnityCommunicatorStoppedException("the game quit.")
        if status == 0:
            advice = _NO_DECISION if self._connected else _NO_AGENT
            cause = f"the game quit before it asked for a decision. {advice}"
        elif status < 0 and -status == signal.SIGKILL:
            cause = "the game was killed, as the system does when memory runs out."
        else:
            how = signal.strsignal(-status) if status < 0 else f"return code {status}"
            cause = f"the game failed ({how})."
            if not self._connected and not player_complaint(self._logged()):
                cause += f" Is all of its folder there? {_NO_DISPLAY}"
        return UnityEnvironmentException(self._with_log(cause))

    def _logged(self) -> list[str]:
        return player_log(self.log, self._launched) if self._process else []

    def _with_log(self, cause: str) -> str:
        """The log of a start that fails is not kept, so this is what the user sees of it."""
        lines = self._logged()
        if complaint := player_complaint(lines):
            return f"{cause} Its log says: {complaint}"
        ending = "".join(lines[-QUOTED_LINES:]).rstrip()
        return f"{cause} Its log ends:\n{ending}" if ending else cause
