"""From a table to X and y."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data import Data
from .limits import MAX_CATEGORIES, MAX_CELLS, check_memory
from .table import Column, Table, quote


@dataclass(frozen=True, eq=False)
class Loaded(Data):
    """Data from a file, with the number of rows left out and every decision made on the way."""

    left_out: int = 0
    notes: tuple[str, ...] = ()


def _are_few_whole(values: np.ndarray) -> bool:
    """As class codes are, and ratings too."""
    seen = np.unique(values)
    return len(seen) <= min(10, len(values) / 2) and not any(seen % 1)


def _target(column: Column, keep: np.ndarray, task: str | None) -> tuple[np.ndarray, list[str]]:
    values, name = column.values[keep], quote(column.name)
    seen, labels = np.unique(values, return_inverse=True)
    if len(seen) < 2:
        kind = "has only one class" if column.categories else "is constant"
        raise ValueError(f"The target {name} {kind}, so there is nothing to predict.")
    if task == "regression" and column.categories:
        raise ValueError(f"The target {name} holds text, and regression needs numbers.")
    # Two whole numbers, or the codes 0, 1, 2, …, with each one used several times.
    coded = len(seen) == 2 or np.array_equal(seen, np.arange(len(seen)))
    like_classes = column.categories or (coded and _are_few_whole(values))
    if task == "regression" or not (task or like_classes):
        return values, []
    if len(seen) > MAX_CATEGORIES:
        raise ValueError(f"{name} would be {len(seen):,} classes. The limit is {MAX_CATEGORIES}.")
    return labels, [column.categories[int(v)] if column.categories else f"{v:.15g}" for v in seen]


def _inputs(columns: list[Column], keep: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Numbers as they are, and a 0-or-1 feature for each category. Two categories need one."""
    plan: list[tuple[str, Column, int | None]] = []
    for column in columns:
        if not column.categories:
            plan.append((column.name, column, None))
            continue
        seen = np.unique(column.values[keep]).astype(int)
        for k in seen[1:] if len(seen) == 2 else seen:
            plan.append((f"{column.name} = {column.categories[k]}", column, k))
    if keep.sum() * len(plan) > MAX_CELLS:
        raise ValueError(f"X would pass the limit of {MAX_CELLS:,} cells. Use fewer text columns.")
    check_memory(8 * keep.sum() * len(plan))
    X = np.empty((keep.sum(), len(plan)), order="F")
    for place, (_, column, k) in enumerate(plan):
        X[:, place] = column.values[keep] if k is None else column.values[keep] == k
    return X, [name for name, _, _ in plan]


def _complete_rows(columns: list[Column]) -> tuple[np.ndarray, list[str]]:
    gaps = {column.name: np.isnan(column.values) for column in columns}
    keep = ~np.any(list(gaps.values()), axis=0)
    worst = sorted((name for name in gaps if gaps[name].any()), key=lambda n: -gaps[n].sum())
    where = ", ".join(f"{gaps[name].sum():,} in {quote(name)}" for name in worst[:5])
    more = ", …" if len(worst) > 5 else "."
    said = f"Left out {(~keep).sum():,} of {len(keep):,} rows for gaps: {where}{more}"
    if keep.sum() < 2:
        raise ValueError(f"Too few complete rows remain. {said}")
    return keep, [said] if worst else []


def choose(
    table: Table, target: str | int, features: Sequence[str | int] | None, task: str | None
) -> Loaded:
    """The rows of `table` that have no gap in the target or the features."""
    if task not in (None, "regression", "classification"):
        raise ValueError(f"task is 'regression' or 'classification', not {task!r}.")
    goal, unused = table[target], {}
    if features is None:
        # A fault alone is no reason: a typo must be put right, not quietly cost its column.
        unused = {c: c.doubt for c in table.columns if c.doubt and c is not goal}
        chosen = [c for c in table.columns if c is not goal and c not in unused]
    else:
        names = [features] if isinstance(features, str | int) else features
        chosen = list(dict.fromkeys(table[name] for name in names))
    if goal in chosen:
        raise ValueError(f"{quote(goal.name)} is the target, so it cannot also be a feature.")
    if faulty := [column for column in [goal, *chosen] if column.fault]:
        raise ValueError(f"Cannot use {quote(faulty[0].name)}: {faulty[0].fault}.")
    keep, _ = _complete_rows([goal, *chosen])
    unused |= {c: "it is constant in the rows used" for c in chosen if not np.ptp(c.values[keep])}
    chosen = [column for column in chosen if column not in unused]
    keep, notes = _complete_rows([goal, *chosen])  # The gaps of a constant cost no rows.
    y, classes = _target(goal, keep, task)
    reasons = [f"Not using {quote(column.name)}: {why}." for column, why in unused.items()]
    if not chosen:
        raise ValueError(" ".join(["There is no feature to predict from.", *reasons[:5]]))
    notes += [*table.notes, *reasons, *(note for c in [goal, *chosen] for note in c.notes)]
    texts = [column for column in chosen if column.categories]
    notes += [f"{quote(c.name)} is text: {len(c.categories)} categories." for c in texts]
    if not task and not goal.categories:
        guess = "classification" if classes else "regression"
        notes.append(f"The task for {quote(goal.name)} is taken to be {guess}.")
        if not classes and _are_few_whole(y):
            notes.append("If its values stand for classes, set the task to classification.")
    X, labels = _inputs(chosen, keep)
    return Loaded(X, y, tuple(labels), goal.name, tuple(classes), len(keep) - len(y), tuple(notes))
