"""Find the separator and the header from a file's first rows."""

import re
from collections import Counter

from .table import GAPS_AMONG_NUMBERS, quote

Head = dict[int, list[str]]  # The first rows that hold anything, by number.
SEPARATORS = "\t;|, "  # A tie goes to the earlier one, since commas also occur inside numbers.
_is_number = re.compile(r"[-+−$€£¥]*[.,]?\d([\d.,]|\s\d{3})*([eE][-+]?\d+)?\s?[%€]?").fullmatch
_is_year = re.compile(r"(19|20)\d\d").fullmatch


def usual_width(head: Head) -> tuple[int, int]:
    """How many rows share the commonest width above 1, and that width."""
    widths = Counter(len(row) for row in head.values() if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 1))


def find_separator(heads: dict[str, Head]) -> str:
    """The one that gives the most rows one width. Spaces occur in text too, so they need more."""
    fit = {mark: usual_width(head)[0] for mark, head in heads.items()}
    best = max(SEPARATORS.strip(" "), key=fit.__getitem__)
    cells = (cell for row in heads[best].values() for cell in row if " " in cell)
    joins_numbers = any(all(map(_is_number, c.split())) and not _is_number(c) for c in cells)
    to_beat = fit[best] - 1 if joins_numbers else fit[best] * (1 if best == "\t" else 2)
    return " " if fit[" "] > max(to_beat, len(heads[" "]) / 2) else best


def _numbers_are_names(row: list[str], below: list[str]) -> bool:
    """Years above other numbers, or the 0, 1, 2, … that pandas writes."""
    numbers = list(filter(_is_number, row))
    if numbers and all(map(_is_year, numbers)):
        return sum(1 for cell in below if _is_year(cell)) < len(numbers)
    counting = len(numbers) >= 3 and numbers == [str(k) for k in range(len(numbers))]
    return counting and (numbers != row or not "".join(below).isdecimal())


def _data_rows(head: Head, width: int) -> list[int]:
    """The rows with no name above a column of numbers, and with a number or familiar text."""
    rows = {n: row for n, row in head.items() if len(row) == width}
    uses = [Counter(cells) for cells in zip(*set(map(tuple, rows.values())), strict=True)]
    filled = [{cell for cell in cells if cell.lower() not in GAPS_AMONG_NUMBERS} for cells in uses]
    words = [{cell for cell in cells if not _is_number(cell)} for cells in filled]
    numeric = [k for k in range(width) if filled[k] and len(words[k]) <= len(filled[k]) / 2]

    def is_data(row: list[str]) -> bool:
        familiar = {k for k, cell in enumerate(row) if cell and uses[k][cell] > 1}
        names = sum(row[k] in words[k] for k in numeric if k not in familiar)
        numbers = sum(1 for cell in row if _is_number(cell))
        if names > (0 if row is rows[min(rows)] else numbers):  # Further down, a few are typos.
            return False
        if numbers:
            return not _numbers_are_names(row, head[max(head)])
        return len(familiar) > width / 2 or any(row[k] in ("?", "NA") for k in numeric)

    return [n for n, row in rows.items() if is_data(row)]


def _names_above(head: Head, top: int, maybe_r: bool) -> tuple[int, dict[int, str]]:
    """The header above the data that start in row `top`, or else that row and no names."""
    above, width = max((n for n in head if n < top), default=0), len(head[top])
    names = [cell for cell in head.get(above, []) if cell not in ("", "#")]  # As in numpy.savetxt.
    if len(names) == width:
        return above, dict(enumerate(names))
    if len(names) < 2 or above < top - 1 or head[above][0].startswith("#"):  # A title, if anything.
        return top, {}
    if maybe_r and len(head[above]) == width - 1 and not re.fullmatch(r"-?\d*\.\d+", head[top][0]):
        return above, dict(enumerate(head[above], 1))
    raise ValueError(
        f"Row {above} has {len(names)} names, but row {top} has {width} cells. Is a name missing,"
        " or are there names with spaces or numbers with commas without quotes?"
    )


def find_header(head: Head, separator: str, quoted: bool) -> tuple[int, dict[int, str], list[str]]:
    """The table's first row, the names in it by place (none if it is data), and notes."""
    count, width = usual_width(head)
    if not count or count < len(head) / 4:
        cause = "no separator gives its rows one length"
        cause += ", or a quotation mark is not closed" if quoted else ""
        raise ValueError(f"This is not a table: {cause}." if head else "The file is empty.")
    # A title has no cell above some well-filled column. An index column needs none.
    filled = Counter(k for row in head.values() for k, cell in enumerate(row) if cell)
    needed = {k for k in filled if k and filled[k] > max(filled.values()) / 2} or {width - 1}
    full = (n for n, row in head.items() if needed <= {k for k, cell in enumerate(row) if cell})
    top, data = next(full, min(head)), _data_rows(head, width)
    names = dict(enumerate(head[top]))
    has_numbers = any(_is_number(cell) for n in data for cell in head[n])
    if top in data or (separator == " " and has_numbers):  # Spaces divide a title too.
        # R leaves out the first name. Without its quotes, decimal commas are the likelier cause.
        top, names = _names_above(head, data[0], maybe_r=quoted or separator != ",")
    number = next(filter(_is_number, names.values()), "")
    if number and not _numbers_are_names(head[top], head[max(head)]):
        raise ValueError(f"Row {top} is neither header nor data: it has names and {quote(number)}.")
    if twice := [name for name, uses in Counter(names.values()).items() if name and uses > 1]:
        raise ValueError(f"Row {top} names two columns {quote(twice[0])}. Rename one.")
    notes = [f"The text above row {top} was skipped."] if top > min(head) else []
    if not names:
        notes.append(f"No header: row {top} is data. The names are 'column 1' and so on.")
    elif 0 not in names:
        notes.append("Not using the first column: it has no name, like R's row names.")
    elif number or notes or not has_numbers:
        notes.append(f"Row {top} is taken as the header.")
    return top, names, notes
