"""A shot is all that the browser needs to show a lab at one setting."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import keeping
from .backdrop import Legend
from .board import Board
from .controls import Settings, derive
from .experiment import Experiment
from .frames import WIDTH, Page, PlainFrame
from .picture import Picture


class Shot(NamedTuple):
    words: dict[str, Any]  # JSON.
    layers: Sequence[bytes] = ()  # Recordings of the axes, the legend and the marks.


class Pin(NamedTuple):
    picture: Picture
    settings: Settings


def _digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=6).hexdigest()


class Camera:
    """Makes one lab's shots. `on_the_board` says what the controls show for given settings."""

    def __init__(
        self, experiment: Experiment, board: Board, on_the_board: Callable[[Settings], Settings]
    ) -> None:
        self._experiment, self._board, self._on_the_board = experiment, board, on_the_board
        self.size = (WIDTH, experiment.height)
        self.pin: Pin | None = None
        self._backdrops: deque[tuple[Page, Legend]] = deque(maxlen=16)

    def composed(self, picture: Picture) -> Picture:
        return picture.over(self.pin.picture) if self.pin else picture

    def describe(self, settings: Settings) -> dict[str, Any]:
        """The browser files a shot under `at`, the stop of each control, and `rest`, which
        stands for whatever the controls do not tell."""
        experiment, board, pin = self._experiment, self._on_the_board(settings), self.pin
        kept = keeping.dump(experiment, settings)
        untold = {n: v for n, v in kept.items() if n not in experiment.controls}
        untold |= {n: settings[n] for n in experiment.controls if settings[n] != board[n]}
        return {
            "at": self._board.positions(board),
            "rest": _digest(repr(untold).encode()),
            "code": experiment.code(settings),
            "settings": kept,
            "pinned": keeping.dump(experiment, pin.settings) if pin else None,
            "ghost": pin.picture.caption if pin else "",
        }

    def _as_shown(self, picture: Picture) -> Picture:
        return self.composed(picture).resized(*self.size)

    def needs_matplotlib(self, picture: Picture) -> bool:
        """Whether its shot takes a new figure: for unseen axes or a legend, or for `axes()`."""
        shown = self._as_shown(picture)
        plain = any(isinstance(frame, PlainFrame) for frame in shown.page.frames)
        return plain or (shown.page, shown.legend) not in self._backdrops

    def shoot(self, settings: Settings, picture: Picture, done: float) -> Iterator[Shot | None]:
        """None after each step of the work, and then the shot."""
        picture, layers = self._as_shown(picture), []
        for layer in picture.recordings():
            if layer:
                layers.append(layer)
            yield None
        if (backdrop := (picture.page, picture.legend)) not in self._backdrops:
            self._backdrops.append(backdrop)
        words = {
            "caption": picture.caption,
            "done": float(done),
            "size": self.size,
            "layers": [_digest(layer) for layer in layers],
            "handles": self._handles(settings, picture.page),
        }
        yield Shot(self.describe(settings) | words, layers)

    def _handles(self, settings: Settings, page: Page) -> dict[str, Any] | None:
        """What the browser needs to move the points: where they are, and where their panel is."""
        for name, handles in self._experiment.handles.items():
            index = self._experiment.panel_order.index(handles.on)
            frame, counts = page.frames[index], (handles.fewest, handles.most)
            if frame.x.log or frame.y.log:
                raise ValueError("points can be dragged on linear axes only")
            return {
                "name": name,
                "rows": np.atleast_2d(settings[name]).tolist(),
                "tag": [float(derive(handles.tag, settings))] if handles.tag else [],
                "count": counts,
                "limits": [[float(axis.low), float(axis.high)] for axis in (frame.x, frame.y)],
                "box": (np.array(page.boxes[index]) / ([page.width, page.height] * 2)).tolist(),
            }
        return None
