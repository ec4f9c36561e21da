"""Decide what each column of text holds: numbers, categories, or something unusable."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Grid
from .limits import MAX_CATEGORIES
from .numbers import OTHER, TWO_WAYS, marks_shown, matches, read_numbers, without_unit
from .table import GAPS, GAPS_AMONG_NUMBERS, LIKELY_GAPS, Column, Table, key, quote

LARGEST = 1e100  # Its square, as in a variance, is still finite.
_ROW_LABEL = r"(.*[ .])?id|index|idx|row[ .]?(names?|id|no|num|number)?|(s[lr]?\.? ?)?n[or]\.?|#"
_ROW_COUNTER = r".*id|order|obs\.?|observation|case"  # Labels only if they count up.
_SUMMARY = r"(grand )?(totals?|totale|sum|summe|gesamt|average|mean):?"


def _categories(name: str, cells: pa.Array) -> Column:
    coded = cells.dictionary_encode()
    spellings, codes = coded.dictionary[: 10 * MAX_CATEGORIES].tolist(), np.asarray(coded.indices)
    words = [word for word in spellings if key(word) not in GAPS | LIKELY_GAPS]
    notes = []
    # Among other two-letter codes, NA is North America or Namibia.
    if "NA" in spellings and words and all(re.fullmatch("[A-Z]{2}", word) for word in words):
        words.append("NA")
        notes.append("'NA' is a category. If it is a gap, empty those cells")
    keys = {word: key(word).rstrip(".") for word in words}
    if len(set(keys.values())) > MAX_CATEGORIES or len(spellings) < len(coded.dictionary):
        why = f"it holds over {MAX_CATEGORIES} different texts, like names or dates"
        return Column(name, np.full(len(cells), np.nan), fault=why, doubt=why)
    if len(words) > 1 and len(set(keys.values())) == 1:  # As in the genotypes AA, Aa and aa.
        keys = {word: word for word in words}
        notes.append(f"{quote(words[0])} and {quote(words[1])} are different categories")
    usual: dict[str, str] = {}
    for word in (spellings[code] for code in np.argsort(-np.bincount(codes), kind="stable")):
        if word in keys and usual.setdefault(keys[word], word) != word:
            notes.append(f"{quote(word)} counts as {quote(usual[keys[word]])}")
        elif word not in keys and key(word) in LIKELY_GAPS:
            notes.append(f"{quote(word)} is a gap. If it is not, rename it")
    order = sorted(usual)
    values = np.array([order.index(keys[w]) if w in keys else np.nan for w in spellings], float)
    notes = [f"In {quote(name)}, {note}." for note in notes[:5]]
    return Column(name, values[codes], tuple(usual[word] for word in order), notes=notes)


def _column(name: str, typed: pa.Array, grid: Grid, marks: set[str]) -> Column:
    """`marks` holds the decimal mark that was given, or those that the file shows."""
    gaps = np.asarray(pc.is_in(pc.ascii_lower(typed), pa.array(GAPS_AMONG_NUMBERS)))
    cells, unit = without_unit(pc.if_else(gaps, None, typed))
    mark = "," if marks == {","} else "."
    values = read_numbers(cells, mark)
    misses = np.isnan(values).sum()
    if misses > gaps.sum() and np.isnan(other := read_numbers(cells, OTHER[mark])).sum() < misses:
        mark, values = OTHER[mark], other
    odd = ~(np.abs(values) < LARGEST) & ~gaps
    uses = np.asarray(cells.filter(odd).value_counts().field("counts"))
    # A slip is not made again and again: 0, 1, 2 and 3+ are categories.
    levels = odd.any() and uses.min() >= 3 and pc.count_distinct(cells).as_py() <= 10
    if gaps.all() or levels or odd.sum() > (~gaps).sum() / 2 or len(uses) > MAX_CATEGORIES:
        return _categories(name, typed)

    def cell(where: np.ndarray) -> str:
        return f"{quote(typed[where.argmax()].as_py())} in row {grid.rows[where.argmax()]}"

    column = Column(name, np.where(odd, np.nan, values))
    column.notes += [f"{quote(name)} is in {quote(unit)}."] if unit else []
    # Between commas or spaces, a point is a decimal point unless something says otherwise.
    commas = "," in marks or pc.any(pc.match_substring(cells, ",")).as_py()
    if odd.any():
        column.fault = f"{cell(odd)} is not a number like the rest. Correct or empty the cell"
        if len(uses) > 3 and odd.mean() > 0.15:  # Too many for slips.
            column.doubt = "it mixes numbers with other text, like a code"
    elif (commas or grid.separator not in ", ") and (two_ways := matches(cells, TWO_WAYS)).any():
        thousands = two_ways & matches(cells, f".*[{OTHER[mark]}].*")
        shown = thousands if thousands.any() else two_ways
        read = f"{values[shown.argmax()]:g}, with '{mark}' as the decimal mark"
        column.notes.append(f"In {quote(name)}, {cell(shown)} is {read}.")
        if marks != {mark} and (thousands.any() or mark not in marks_shown(cells)):
            column.fault = (
                f"the mark in {cell(shown)} could stand for decimals or for thousands."
                ' Set the decimal mark: decimal="." or decimal=","'
            )
    return column


def _doubt(column: Column, may_count: bool) -> str:
    """Why a column is not a feature by default, if there is a reason."""
    values, name = column.values[np.isfinite(column.values)], key(column.name)
    if column.name.startswith("Unnamed: "):
        return "it has no name, like an index"
    if not column.fault and len(values) < len(column.values) / 2:
        return "it is mostly empty" if len(values) else "it is empty"
    if not column.fault and not np.ptp(values):
        return "it is constant"
    if len(column.categories) > max(2, 0.75 * len(values)):
        return "nearly every row has its own text, like a name or a date"
    counts = (may_count or re.fullmatch(_ROW_COUNTER, name)) and np.all(np.diff(values) == 1)
    named = not column.categories and (counts or re.fullmatch(_ROW_LABEL, name))
    if named and not np.any(values % 1) and len(np.unique(values)) == len(values):
        return "it only numbers the rows"
    return column.doubt


def read_columns(grid: Grid, decimal: str | None) -> Table:
    # A number that fits one decimal mark alone settles the ambiguous 1,234 elsewhere.
    start = pa.concat_arrays([cells.chunk(0) for cells in grid.columns])
    marks = {decimal} if decimal else marks_shown(start)
    table, last = Table([], grid.notes), [cells[-1].as_py() for cells in grid.columns]
    for k in range(min(grid.names, default=0), len(grid.columns)):
        cells, typed = grid.columns[k].combine_chunks(), grid.names.get(k)
        name = typed or (f"Unnamed: {k}" if grid.names else f"column {k + 1}")
        column = _column(name, cells, grid, marks)
        # With no name to go by, a count from 0 or 1 is a label if other features stand beside it.
        like_a_label = not (grid.names or k) and len(last) > 2 and len(cells) > 5
        column.doubt = _doubt(column, may_count=like_a_label and column.values[0] in (0, 1))
        column.first = tuple(cells[:5].to_pylist())
        if re.fullmatch(_SUMMARY, key(last[k])) and cells.index(last[k]).as_py() == len(cells) - 1:
            # A rating can be 'average' too, but does not lead its row in place of a name.
            leads = not any(last[:k]) and (column.fault or (column.doubt and len(cells) > 5))
            if leads or re.search("Total|TOTAL", last[k]):
                raise ValueError(f"Row {grid.rows[-1]} is a summary, {quote(last[k])}. Delete it.")
            table.notes.append(f"Row {grid.rows[-1]}, with {quote(last[k])}, is taken as data.")
        if typed or column.fault or np.isfinite(column.values).any():
            table.columns.append(column)
    if not table.columns:
        raise ValueError("The table holds nothing but gaps.")
    return table
