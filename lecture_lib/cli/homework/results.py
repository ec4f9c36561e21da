"""Run each different program once, and keep its outcomes, so that marking again is quick."""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from ..errors import CommandError
from ..files import write_text
from .answers import Step, model_work, steps_of
from .assignment import DATA, Assignment, points_of
from .execution import Outcome, Runner
from .limits import Limits
from .sheets import digest

VERSION = 1  # Of a stored result.


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _try_model_answer(runner: Runner) -> None:
    """If the solutions fail here, so would every student, through no fault of their own."""
    name, steps = (
        runner.assignment.path.name,
        steps_of(model_work(runner.assignment), runner.assignment),
    )
    print(f"Trying the solutions in {name}", flush=True)
    for step, outcome in zip(steps, runner.run(steps, is_model=True), strict=True):
        if step.is_test and outcome.error:
            raise CommandError(
                f"the solutions in {name} fail its test {step.name}. {outcome.error}"
            )
        if step.is_test and _is_number(outcome.value):
            raise CommandError(
                f"the test {step.name} ends in a number, as for partial credit. Here a test gives"
                " all its points or none, so split it into cells that assert."
            )


def _setting(assignment: Assignment, limits: Limits) -> str:
    """All that an outcome depends on, but for the code and the installed packages."""
    data = sorted(path for path in assignment.path.with_name(DATA).rglob("*") if path.is_file())
    files = [(path.name, digest(path.read_bytes())) for path in data]
    return digest([VERSION, limits, list(map(points_of, assignment.source.cells)), files])


def outcomes_of(
    programs: list[list[Step]], assignment: Assignment, limits: Limits, jobs: int, store: Path
) -> list[list[Outcome]]:
    setting = _setting(assignment, limits)
    paths = [store / f"{digest([setting, steps])}.json" for steps in programs]
    new = {path: steps for path, steps in zip(paths, programs, strict=True) if not path.exists()}
    if new:
        with tempfile.TemporaryDirectory() as compiled, ThreadPoolExecutor(jobs) as pool:
            runner = Runner(assignment, limits, Path(compiled))
            _try_model_answer(runner)
            running = {pool.submit(runner.run, steps): path for path, steps in new.items()}
            try:
                for done, future in enumerate(as_completed(running), 1):
                    stored = {"version": VERSION, "outcomes": future.result()}
                    write_text(running[future], json.dumps(stored))
                    print(f"Ran {done} of {len(new)} different notebooks", flush=True)
            finally:
                runner.cancelled.set()
                pool.shutdown(cancel_futures=True)
    return [[Outcome(*each) for each in json.loads(p.read_bytes())["outcomes"]] for p in paths]
