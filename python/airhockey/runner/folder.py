"""Running a `Runner` in a folder, with checkpoints, models, TensorBoard's logs and progress."""

from collections.abc import Callable
from itertools import chain, islice

from rich.console import Console

from airhockey.learn.checks import DivergedError
from airhockey.learn.export import onnx_bytes
from airhockey.learn.tracing import ExportError
from airhockey.runner.board import Board
from airhockey.runner.display import Display
from airhockey.runner.monitor import Monitor
from airhockey.runner.runner import Runner
from airhockey.runner.saving import Saver, writing_to
from airhockey.runs import RunFolder
from airhockey.signals import StopRequest


def run_in_folder(
    runner: Runner,
    folder: RunFolder,
    *,
    summary_freq: int = 50_000,
    checkpoint_interval: int = 500_000,
    keep_checkpoints: int = 5,
    max_seconds: float | None = None,
    console: Console | None = None,
    stop: StopRequest | None = None,
    prepare: Callable[[], None] = lambda: None,
) -> None:
    """Train to the end, with checkpoints, models and TensorBoard's logs in a folder.

    Nothing is written before one update has worked and its model has been exported. So whatever
    fails at the start leaves the folder as it was. So does a run that was already complete.

    Args:
        runner: the training loop.
        folder: where to write. Hold it with `with folder.held():` during the call.
        summary_freq: the steps between TensorBoard summaries.
        checkpoint_interval: the steps between numbered checkpoints.
        keep_checkpoints: how many of those stay. 0 keeps all.
        max_seconds: stops the run after it has trained this long.
        console: where to print progress. By default nothing is printed.
        stop: ends the run early, once it has received a signal.
        prepare: is called once, just before the first file is written.
    """
    console, stop = console or Console(quiet=True), stop or StopRequest()
    runner.folder, first_step = folder, runner.step
    onnx_bytes(runner.learner)
    updates = runner.updates(max_seconds)
    first_update = list(islice(updates, 1))
    if not first_update and folder.numbered(first_step, ".pt").is_file():  # It is written last.
        Display(console, runner, first_step).show(runner.assess(final=True).cells)
        return
    onnx_bytes(runner.learner)

    with writing_to(folder):
        prepare()
        folder.remove_partial_files()
    saver = Saver(folder, runner.learner, runner.state, checkpoint_interval, keep_checkpoints)
    saver.step = first_step
    saver.save_if_due(runner.step)
    if saver.step != runner.step:
        saver.save(runner.step, numbered=False)
    try:
        with Display(console, runner, first_step) as display:
            monitor = Monitor(runner, Board(folder, first_step), display, first_step, summary_freq)
            for statistics in chain(first_update, updates):
                monitor.take(statistics)
                if stop.signal:
                    break
                saver.save_if_due(runner.step)
                monitor.report_if_due()
            saver.save(runner.step, numbered=True)
            monitor.finish()
    except (DivergedError, ExportError) as error:
        kept = f"The checkpoint and model in {folder.path} are those of step {saver.step:,}."
        error.args = (f"{error} {kept}",)
        raise
