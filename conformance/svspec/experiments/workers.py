"""Run a procedure's tasks here, on several cores, or on a Dask cluster, with the same results."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import joblib
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn
from threadpoolctl import threadpool_limits

from svspec import compile_notice
from svspec.errors import InputError
from svspec.experiments.assembly import Assembly, StoppedError, Subject

Outcome = TypeVar("Outcome")

#: What a candidate's process inherits. Threads on top of the workers only slow them down.
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


@dataclass(frozen=True)
class Workers:
    """Runs tasks, and shows their progress if it has a display."""

    jobs: int = 1
    progress: Progress | None = None

    def run(
        self, stage: str, subject: Subject, tasks: Sequence[Callable[[Assembly], Outcome]]
    ) -> tuple[list[Outcome], set[str]]:
        """Return the tasks' outcomes in order, and the operations that they called."""
        parallel = joblib.Parallel(self.jobs, return_as="generator", batch_size=1, max_nbytes=None)
        with compile_notice.shared() as marker:
            finished = parallel(joblib.delayed(_run_task)(subject, task, marker) for task in tasks)
            if self.progress is not None:
                if not self.progress.console.is_terminal:  # a log gets a line as each stage begins
                    self.progress.console.print(f"{stage} ({len(tasks)} tasks)")
                finished = self.progress.track(finished, len(tasks), description=stage)
            try:
                done = list(finished)
            except BrokenExecutor:
                raise InputError(
                    "a worker died, perhaps short of memory: try fewer --jobs"
                ) from None
        return [outcome for outcome, _ in done], {name for _, used in done for name in used}


def _run_task(
    subject: Subject, task: Callable[[Assembly], Outcome], marker: Path
) -> tuple[Outcome, set[str]]:
    """Each task gets a fresh candidate, so that not even its memory depends on the workers."""
    os.environ.update(_ONE_THREAD)
    compile_notice.show(marker)
    with threadpool_limits(1), Assembly(subject) as assembly:
        try:
            return task(assembly), assembly.used
        except (ValueError, IndexError) as error:  # such as a model with a negative variance
            raise StoppedError(f"an operation's output cannot be used: {error}") from None


@contextmanager
def open_workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """Yield ``jobs`` workers (default: one a core), or those of the Dask ``scheduler``."""
    columns = *Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn()
    console = Console(stderr=True, highlight=False)
    with ExitStack() as stack:
        if scheduler is None:
            stack.enter_context(joblib.parallel_config("loky", inner_max_num_threads=1))
        else:
            _connect(scheduler, stack)
            stack.enter_context(joblib.parallel_config("dask"))
        progress = Progress(*columns, console=console, disable=not console.is_terminal)
        yield Workers(jobs or -1, stack.enter_context(progress))


def _connect(scheduler: str, stack: ExitStack) -> None:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'") from error
    try:
        stack.enter_context(Client(scheduler, timeout=10))  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler: {error}") from error
