"""Make shots that nobody has chosen yet, in batches short enough not to hold up a real move."""

import contextlib
import io
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .controls import Settings
from .experiment import Experiment, Stage
from .shots import Camera, Shot

# A step is a lab's function from one `yield` to the next, or one recording. It cannot be cut.
SLOW_STEP, BATCH_SECONDS = 0.05, 0.04
EARLY = 0.005  # Seconds into a batch. Until then any step may start, or a long one never would.
MARKS, MATPLOTLIB = 0.008, 0.035  # Seconds to allow for recording marks, and for a new figure.
BATCH_BYTES = 15_000  # 30 ms of a lecture hall's network.
LONG_JOB = 0.4  # Seconds. Of a longer experiment, only the first stage is sent ahead.

Job = Iterator[float | Shot]  # The seconds to allow for each next step, and then the shot.


@contextlib.contextmanager
def _unheard() -> Iterator[None]:
    with (
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        yield


def _next_of(job: Job) -> float | Shot:
    try:
        return next(job)
    except Exception:  # It will be reported if the student goes there.
        return Shot({})


class Scout:
    """Works ahead for one lab."""

    def __init__(self, experiment: Experiment, camera: Camera) -> None:
        self._experiment, self._camera = experiment, camera
        # Seconds for the latest steps up to a first picture, and for the latest after one.
        self._early, self._late = deque([0.0], maxlen=2), deque([0.0], maxlen=2)
        self._pace = 0.0  # Of the very last.
        self._usual = deque([0.0], maxlen=8)  # Of the latest that were not slow.
        self.hurried = False  # Whether the student's own run is waiting to go on.
        self.forget()

    def forget(self) -> None:
        """The lab has moved on, so work that is half done is of no use."""
        self._jobs: dict[str, Job] = {}
        self._patience = LONG_JOB

    def steps(self, settings: Settings) -> Iterator[Stage | None]:
        """The experiment's steps. Real moves come through here, so that they are timed too."""
        steps, paces = self._experiment.steps(settings), self._early
        while True:
            start = time.perf_counter()
            try:
                step = next(steps)
            except StopIteration:
                return
            finally:
                self._pace = time.perf_counter() - start
                paces.append(self._pace)
                if self._pace <= SLOW_STEP:
                    self._usual.append(self._pace)
            if step:
                paces = self._late
            yield step

    @property
    def too_slow(self) -> bool:
        """One slow stage may have been a compilation, but two in a row are the lab's nature."""
        return min(self._early) > SLOW_STEP

    def _job(self, wish: str, settings_for: Callable[[str], Settings]) -> Job:
        settings, first, stage, spent = settings_for(wish), None, None, 0.0
        yield max(self._usual)
        for step in self.steps(settings):
            first, stage, spent = first or step, step or stage, spent + self._pace
            if stage and stage[1].done >= 1:
                break
            if stage and not self._can_wait(stage[1].done, spent):
                stage = first
                break
            yield max(self._usual)
        assert stage
        picture, progress = stage
        yield (allowance := MATPLOTLIB if self._camera.needs_matplotlib(picture) else MARKS)
        for shot in self._camera.shoot(settings, picture, progress.done):
            yield shot or allowance

    def _can_wait(self, done: float, spent: float) -> bool:
        """For the end of an experiment. After one that is too long, none is waited for."""
        if spent > self._patience * done or min(self._late) > SLOW_STEP:
            self._patience = 0
        return bool(self._patience) and not self.hurried

    def _batch(
        self, wishes: Iterable[str], settings_for: Callable[[str], Settings]
    ) -> Iterator[tuple[str, Shot]]:
        start, size = time.perf_counter(), 0
        for wish in wishes:
            if size > BATCH_BYTES or (self.too_slow and wish not in self._jobs):
                return
            self._jobs = {wish: self._jobs.get(wish) or self._job(wish, settings_for)}
            while not isinstance(due := _next_of(self._jobs[wish]), Shot):
                if time.perf_counter() - start > max(EARLY, BATCH_SECONDS - due):
                    return
            self._jobs = {}
            size += sum(map(len, due.layers[2:])) + len(str(due.words))
            yield wish, due

    def answer(
        self, wishes: list[str], held: list[str], settings_for: Callable[[str], Settings]
    ) -> tuple[dict[str, Any], list[bytes]]:
        """Shots for the first few wishes, without the layers that the browser has `held`."""
        with _unheard():
            shots = dict(self._batch(wishes, settings_for))
        layers = {
            name: layer
            for shot in shots.values()
            for name, layer in zip(shot.words.get("layers", ()), shot.layers, strict=True)
            if name not in held
        }
        words = {wish: shot.words or None for wish, shot in shots.items()}
        enough = self.too_slow and not self._jobs
        return {"shots": words, "layers": list(layers), "enough": enough}, list(layers.values())
