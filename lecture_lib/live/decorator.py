"""The `@lab` that a notebook uses."""

import ctypes
import functools
import gc
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from .controls import Presets
from .experiment import Experiment
from .frames import HEIGHT
from .player import Player
from .wiring import Lab


def _return_freed_memory() -> None:
    """Compiling a lab's function leaves tens of megabytes that glibc would keep for itself."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)


@functools.cache
def _freeze_the_imports() -> None:
    """A full garbage collection would go through them all, and stall a slider for 150 ms."""
    if get_ipython():
        gc.freeze()


def lab(
    *,
    presets: Presets | None = None,
    groups: Mapping[str, Sequence[str]] | None = None,
    rows: Sequence[Sequence[str]] | None = None,
    height: float = HEIGHT,
    script: Callable[..., str] | None = None,
    **parts: Any,
) -> Callable[[Callable[..., Any]], Lab]:
    """Show a function as a lab. Each of `parts` is a panel or a control, and a parameter of it.

    The function draws on the panels and returns a line of text about the result.
    `presets` become buttons: each is the changes to make, or a function of the settings that
    returns them. `groups` puts controls in tabs, and `rows` arranges the panels.
    `script` turns the settings into a program that the student can save.
    """

    def show(function: Callable[..., Any]) -> Lab:
        _freeze_the_imports()
        experiment = Experiment(function, parts, presets, rows, height)
        made = (Player if experiment.schedules else Lab)(experiment, groups, script)
        display(made)
        _return_freed_memory()
        return made

    return show
