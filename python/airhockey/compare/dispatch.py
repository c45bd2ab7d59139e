"""Handing a comparison's work to the workers, each piece as soon as one is free."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rich.console import Console

from airhockey.compare.definition import VARIANTS, changed_key, portable_config
from airhockey.compare.plan import Job, Plan
from airhockey.compare.pool import Pool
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

    with Standing(console, len(jobs), runs) as standing:
        while waiting or pool.busy:
            stored = ledger.runs() if waiting and pool.busy < pool.size else {}
            for job in list(waiting):
                if job.name in stored:
                    runs[job.name] = stored[job.name]
                    standing.end(runs[job.name], elsewhere=True)
                elif pool.busy < pool.size and ledger.claim(job.name):
                    _refuse_edits(job, definition)
                    pool.submit(job.name, "train_and_score", job)
                else:
                    continue
                waiting.remove(job)

            event = pool.next_event(_POLL_SECONDS) if waiting or pool.busy else None
            if event and event.kind == "progress":
                standing.advance(event.task, event.value)
            elif event and event.kind == "done":
                runs[event.task] = event.value
                ledger.record(event.value)
                standing.end(event.value)
            elif event:
                reason = f"{event.value.rstrip('.')}. The same command tries this run again."
                runs[event.task] = Run(event.task, jobs[event.task].seed, "failed", (), reason)
                ledger.release(event.task)
                standing.end(runs[event.task])
            standing.show()
    return runs


def _refuse_edits(job: Job, definition: Mapping[str, Any]) -> None:
    """Each run reads users' files anew, so an edit would mix two things under one name."""
    variant = job.variant
    if key := changed_key(definition[VARIANTS][variant.name], portable_config(variant)):
        raise UserError(
            f"{key} in the variant {variant.name} has changed since the comparison began. "
            "Undo that and repeat the command, or choose another --run-id."
        )
