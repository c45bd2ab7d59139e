"""Worker processes that call the functions of one module, and end with the process that made them.

They are not those of `multiprocessing`, which outlive a killed parent, and run the main script
again. A worker reads its tasks from a pipe, and exits the moment that the pipe closes.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import IO, Any, Literal, NamedTuple

import cloudpickle

from airhockey.errors import UserError
from airhockey.usercode import tracing_user_errors

# The parent gets Ctrl-C too, and ends the workers.
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    f"from {__name__} import serve; serve(sys.argv[1])"
)
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")


class Event(NamedTuple):
    """News of a task. Its last is "done", with what it returned, or "error", with a message."""

    task: str
    kind: Literal["progress", "done", "error"]
    value: Any


class Pool:
    """Each function takes a first argument that it can call with its progress."""

    def __init__(self, module: str, size: int) -> None:
        self._module, self.size = module, size
        self._tasks: dict[subprocess.Popen, str | None] = {}
        self._messages: SimpleQueue[tuple[subprocess.Popen, tuple | None]] = SimpleQueue()

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *error: object) -> None:
        for worker in list(self._tasks):
            self._end(worker)

    @property
    def busy(self) -> int:
        return sum(task is not None for task in self._tasks.values())

    def start(self) -> None:
        """Start all the workers now, rather than each with its first task."""
        while len(self._tasks) < self.size:
            self._new_worker()

    def submit(self, task: str, function: str, *arguments: Any) -> None:
        """The caller keeps `busy` below `size`."""
        # cloudpickle also takes the functions and classes of a script or a notebook.
        call = cloudpickle.dumps((function, arguments))
        idle = (worker for worker, held in self._tasks.items() if held is None)
        worker = next(idle, None) or self._new_worker()
        self._tasks[worker] = task
        assert worker.stdin
        with suppress(OSError):  # The worker has died, which `next_event` will tell.
            _send(worker.stdin, call)

    def next_event(self, seconds: float) -> Event | None:
        try:
            worker, message = self._messages.get(timeout=seconds)
        except Empty:
            return None
        task = self._tasks[worker]
        if message is None:
            status = worker.wait()
            self._end(worker)
            cause = f"signal {-status}" if status < 0 else f"status {status}"
            hint = " The system does that when memory runs out." * (status == -9)
            message = "error", f"Its process ended with {cause}.{hint}"
        elif message[0] != "progress":
            self._tasks[worker] = None
        return None if task is None else Event(task, *message)

    def _new_worker(self) -> subprocess.Popen:
        command = [sys.executable, "-c", _START, self._module, *map(str, sys.path)]
        worker = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | _ONE_THREAD
        )
        self._tasks[worker] = None
        threading.Thread(target=self._listen, args=(worker,), daemon=True).start()
        return worker

    def _listen(self, worker: subprocess.Popen) -> None:
        assert worker.stdout
        with worker.stdout as pipe, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._messages.put((worker, pickle.load(pipe)))
        self._messages.put((worker, None))

    def _end(self, worker: subprocess.Popen) -> None:
        assert worker.stdin
        with suppress(OSError):
            worker.stdin.close()
        worker.kill()
        worker.wait()
        del self._tasks[worker]


def serve(module_name: str) -> None:
    """The whole life of a worker."""
    # The pipes move out of reach of users' code, and what that prints goes to standard error.
    tasks, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    calls: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_receive, args=(tasks, calls), daemon=True).start()
    module = import_module(module_name)

    def report(progress: Any) -> None:
        _send(answers, ("progress", progress))

    while True:
        answer: tuple[str, Any]
        try:
            function, arguments = pickle.loads(calls.get())
            with tracing_user_errors():
                answer = "done", getattr(module, function)(report, *arguments)
        except (UserError, OSError) as error:
            answer = "error", str(error)
        except Exception as error:
            traceback.print_exc()
            answer = "error", f"{type(error).__name__}: {error}"
        sys.stdout.flush()
        _send(answers, answer)
        gc.collect()


def _receive(tasks: IO[bytes], calls: "SimpleQueue[bytes]") -> None:
    try:
        while True:
            calls.put(pickle.load(tasks))
    finally:
        os._exit(0)


def _send(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
