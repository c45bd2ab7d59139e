"""Handing a comparison's work to the workers, each piece as soon as one is free."""

import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rich.console import Console

from airhockey.compare.definition import VARIANTS, changed_key, portable_config
from airhockey.compare.plan import Job, Plan
from airhockey.compare.pool import Event, Pool
from airhockey.compare.progress import Standing
from airhockey.compare.variants import naming_variant
from airhockey.errors import UserError
from airhockey.report.comparison import Run

if TYPE_CHECKING:
    from airhockey.compare.ledger import Ledger

WORK = "airhockey.compare.work"
# A worker's news comes at once. This is how often other machines' runs are looked up.
_POLL_SECONDS = 1.0


def try_out_variants(plan: Plan, pool: Pool) -> None:
    waiting = list(plan.variants)
    while waiting or pool.busy:
        while waiting and pool.busy < pool.size:
            variant = waiting.pop(0)
            pool.submit(variant.name, "try_out", plan.job(variant, plan.seeds[0]))
        if (event := pool.next_event(_POLL_SECONDS)) and event.kind == "error":
            with naming_variant(event.task):
                raise UserError(event.value)


def train_runs(
    plan: Plan, definition: Mapping[str, Any], ledger: "Ledger", pool: Pool, console: Console
) -> dict[str, Run]:
    """Every run's result. It waits for those that other machines hold, and takes over if they die.

    A run that ends in an error is not stored, so the next command tries it again.
    """
    jobs = {job.name: job for job in plan.jobs()}
    runs = {name: run for name, run in ledger.runs().items() if name in jobs}
    waiting = [job for name, job in jobs.items() if name not in runs]
    waiting.sort(key=lambda job: not job.folder.checkpoint.is_file())

    def hand_out() -> None:
        stored = ledger.runs()
        for job in list(waiting):
            if job.name in stored:
                runs[job.name] = stored[job.name]
                standing.end(runs[job.name], elsewhere=True)
                waiting.remove(job)
            elif pool.busy < pool.size and ledger.claim(job.name):
                _refuse_edits(job, definition)
                pool.submit(job.name, "train_and_score", job)
                waiting.remove(job)

    with Standing(console, len(jobs), runs) as standing:
        look_at = 0.0
        while len(runs) < len(jobs):
            if waiting and pool.busy < pool.size and time.monotonic() >= look_at:
                hand_out()
                look_at = time.monotonic() + _POLL_SECONDS
            elif event := pool.next_event(_POLL_SECONDS):
                if event.kind == "progress":
                    standing.advance(event.task, event.value)
                else:
                    runs[event.task], look_at = _settle(jobs[event.task], event, ledger), 0.0
                    standing.end(runs[event.task])
            standing.show()
    return runs


def _settle(job: Job, ending: Event, ledger: "Ledger") -> Run:
    run = ending.value
    if ending.kind == "done":
        ledger.record(run)
    else:
        reason = f"{ending.value.rstrip('.')}. The same command tries this run again."
        run = Run(job.name, job.seed, "failed", (), reason)
    ledger.release(job.name)
    return run


def _refuse_edits(job: Job, definition: Mapping[str, Any]) -> None:
    """Each run reads users' files anew, so an edit would mix two things under one name."""
    variant = job.variant
    if key := changed_key(definition[VARIANTS][variant.name], portable_config(variant)):
        raise UserError(
            f"{key} in the variant {variant.name} has changed since the comparison began. "
            "Undo that and repeat the command, or choose another --run-id."
        )
