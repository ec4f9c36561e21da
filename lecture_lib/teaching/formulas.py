"""Formulas that a student can edit in a cell, and that the labs below it then use."""

import functools
import inspect
import linecache
import re
import traceback
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np
from IPython.core.getipython import get_ipython

from ..live.cells import around_every_cell, cell_metadata
from ..saving import ORIGINAL, VERSION
from .exercise import Function
from .source import show_code

_BOOK = "_formulas"  # The notebook's variable that holds its formulas, by name.


class FormulaError(Exception):
    """What is wrong with a student's formula, in one line."""


@dataclass
class _Entry:
    original: str  # The whole cell, as the lesson came.
    source: str | None = None  # The cell as it last ran.
    function: Function | None = None


def _forget_results(names: dict[str, Any]) -> None:
    """A compiled or cached function goes on using the formula that it first saw."""
    jax.clear_caches()
    for value in list(names.values()):
        ours = getattr(getattr(value, "__wrapped__", None), "__globals__", None) is names
        if ours and hasattr(value, "cache_clear"):
            value.cache_clear()


def _shapes(result: Any) -> list[tuple[int, ...]]:
    return [np.shape(leaf) for leaf in jax.tree.leaves(result)]


def _complaint(function: Function, error: Exception) -> str:
    code = inspect.unwrap(function).__code__
    steps = traceback.extract_tb(error.__traceback__)
    line = next((s.line for s in reversed(steps) if s.filename == code.co_filename), None)
    what = f"{type(error).__name__}: {str(error).strip().partition('\n')[0].rstrip('.')}"
    return f"fails at `{line}` with {what}" if line else f"fails with {what}"


def _explained(function: Function, original: Function | None) -> Function:
    """`function`, but a failure, or a result of another shape than the original's, is one line."""
    name = function.__name__

    def refuse(complaint: str) -> FormulaError:
        return FormulaError(f'your {name} {complaint}. Mend it, or run restore("{name}").')

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        nonlocal original
        try:
            result = function(*args, **kwargs)
        except FormulaError:
            raise
        except Exception as error:
            raise refuse(_complaint(function, error)) from None
        if result is None or result is Ellipsis:
            raise refuse("returns nothing")
        if original is not None:
            if (got := _shapes(result)) != (wanted := _shapes(original(*args, **kwargs))):
                shapes = [" and ".join(map(str, each)) for each in (got, wanted)]
                raise refuse("gives shape {}, where the labs need {}".format(*shapes))
            original = None  # Once is enough, and keeps the labs at their speed.
        return result

    return call


def _as_it_came(name: str, source: str, names: dict[str, Any]) -> Function | None:
    scratch = names | {"formula": lambda function: function}
    exec(source, scratch)
    return scratch.get(name)


def _define(function: Function, source: str) -> Function:
    name, names = function.__name__, inspect.unwrap(function).__globals__
    entry = names.setdefault(_BOOK, {}).setdefault(name, _Entry(source))
    if entry.function and source and entry.source == source:  # Then nothing need compile again.
        return entry.function
    if entry.function:
        _forget_results(names)
    original = None if source == entry.original else _as_it_came(name, entry.original, names)
    entry.source, entry.function = source, _explained(function, original)
    if original:
        print(f'The labs now use your {name}. To go back, run restore("{name}").')
    return entry.function


def formula(function: Function) -> Function:
    """Mark a formula of the lesson. When its cell is edited and run, the labs start afresh."""
    cell = "".join(linecache.getlines(inspect.unwrap(function).__code__.co_filename)).strip()
    return _define(function, cell)


def restore(name: str | Function) -> None:
    """Give the labs the original of a formula, and show it, to paste over the edited cell."""
    names, name = inspect.stack(0)[1].frame.f_globals, getattr(name, "__name__", str(name))
    book = names.get(_BOOK, {})
    if name not in book:
        raise ValueError(f"there is no formula {name!r}. Those so far: {', '.join(book)}.")
    source, usual = book[name].original, names["formula"]
    names["formula"] = lambda function: _define(function, source)
    try:
        exec(source, names)
    finally:
        names["formula"] = usual
    show_code(source)


def _keep_up(_: Any) -> None:
    """Learn a cell's original, even past a syntax error. Notice a formula defined elsewhere."""
    shell = get_ipython()
    assert shell
    names, stored = shell.user_ns, cell_metadata().get(ORIGINAL)
    book = names.setdefault(_BOOK, {})
    if isinstance(stored, dict) and stored.get("version") == VERSION:
        for name in re.findall(r"^def (\w+)", stored["source"], re.MULTILINE):
            book.setdefault(name, _Entry(stored["source"]))
    for name, entry in book.items():
        if entry.function and names.get(name, entry.function) is not entry.function:
            entry.source, entry.function = None, names[name]
            _forget_results(names)


around_every_cell(_keep_up)
