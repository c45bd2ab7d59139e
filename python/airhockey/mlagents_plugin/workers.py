"""Looking after the processes that `mlagents-learn` starts, one for each of several players."""

import multiprocessing
import os
import threading
import time
from contextlib import ExitStack, suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any

from mlagents.trainers.settings import RunOptions
from mlagents.trainers.subprocess_env_manager import EnvironmentResponse, SubprocessEnvManager
from mlagents_envs.exception import UnityCommunicationException, UnityCommunicatorStoppedException
from mlagents_envs.logging_util import get_logger

from airhockey.launching.game import GameEnvironment
from airhockey.mlagents_plugin.inline import InlineWorker, StepQueue
from airhockey.mlagents_plugin.link import QuickEnvironment

log = get_logger(__name__)

WATCH_SECONDS = 0.1


class Workers(SubprocessEnvManager):
    """The trainer's side. Any worker that is left when `ending` unwinds is killed.

    ML-Agents does not close them if the run fails while it is being set up, and Python would then
    wait for them for ever at its exit.
    """

    def __init__(self, ending: ExitStack, launch: Any, options: RunOptions, count: int = 1) -> None:
        self._ending = ending
        super().__init__(launch, options, count)

    def create_worker(self, number: int, steps: Any, launch: Any, options: RunOptions) -> Any:
        if options.env_settings.num_envs > 1:
            worker = super().create_worker(number, steps, launch, options)
            self._ending.callback(worker.process.kill)
            return worker
        self.step_queue = StepQueue()
        return InlineWorker(self.step_queue, launch, options)

    def _step(self) -> list:
        if isinstance(self.step_queue, StepQueue):
            return super()._step()
        with suppress(UnityCommunicationException):  # The worker is dead, which is seen below.
            self._queue_steps()
        # ML-Agents would spin until an answer came, on a core that the players could use.
        answers = self.step_queue._reader
        wait([answers, *(worker.process.sentinel for worker in self.env_workers)])
        if not answers.poll():
            for worker in self.env_workers:
                worker.closed = bool(wait([worker.process.sentinel], 0))
            raise UnityCommunicationException(
                "a worker process was killed, as the system does when memory runs out."
            )
        return super()._step()

    def _restart_failed_workers(self, first_failure: EnvironmentResponse) -> None:
        if isinstance(first_failure.payload, UnityCommunicatorStoppedException):
            log.info("The game has quit, so the run ends here.")
            raise first_failure.payload
        self.env_workers[first_failure.worker_id].closed = True
        super()._restart_failed_workers(first_failure)
        # ML-Agents would record the reset after the step that follows it, as that step's outcome.
        self.first_step_infos: list = []

    def _drain_step_queue(self) -> dict[int, Exception]:
        failures = super()._drain_step_queue()
        for number in failures:
            self.env_workers[number].closed = True
        return failures

    def close(self) -> None:
        """ML-Agents would wait ten seconds for the goodbyes of those that are gone."""
        self.workers_alive = sum(not worker.closed for worker in self.env_workers)
        super().close()


class WorkerEnvironment(GameEnvironment, QuickEnvironment):
    """The worker's side. ML-Agents pickles the class for it, so it reaches spawned ones too."""

    def __init__(self, file_name: str | None, trainer_pid: int = 0, **options: Any) -> None:
        parent = multiprocessing.parent_process()
        if parent and parent.pid == trainer_pid:
            _end_with(parent)
        super().__init__(file_name, **options)


def _end_with(trainer: BaseProcess) -> None:
    """End this worker when the trainer has gone, and its `Guard` will end the player.

    It would not end by itself. It holds both ends of the queue of steps, so it waits for ever to
    send one that is larger than the pipe. If forked, it holds both ends of its commands' pipe too.
    """
    # Whatever the trainer forks later inherits the pipe that `is_alive` looks at.
    forked = multiprocessing.get_start_method() == "fork"

    def check() -> None:
        if not trainer.is_alive() or (forked and os.getppid() != trainer.pid):
            os._exit(1)

    def watch() -> None:
        while True:
            time.sleep(WATCH_SECONDS)
            check()

    check()  # It may have gone while a spawned worker was still importing.
    threading.Thread(target=watch, daemon=True).start()
