"""The two spreadsheets: the marks that we write, and the written marks that the lecturer types."""

import csv
import hashlib
import io
import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import CommandError
from ..files import read_text, write_text

_EXCEL = "utf-8-sig"  # Without the byte order mark, Excel garbles accents.
_COLUMNS = ["student", "part", "out of", "mark", "comment", "key"]


class Question(NamedTuple):
    """One student's answer to one written part."""

    student: str
    part: str
    points: float
    answer: str

    @property
    def key(self) -> str:
        """Excel rewrites a name such as 007 or 1-2, but leaves this alone."""
        return "k" + digest([self.student, self.part, self.answer])[:10]


class Typed(NamedTuple):
    mark: float | None
    comment: str


def digest(value: Any) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def _field(value: str | float | None) -> str:
    """A spreadsheet would run text that starts like a formula, and drop the zeros of 007."""
    if not isinstance(value, str):
        return "" if value is None else f"{value:g}"
    changed = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    changed |= value.isdecimal() and (value.startswith("0") or len(value) > 11)
    return f"'{value}" if changed else value


def _csv(rows: Iterable[Sequence[Any]], delimiter: str = ",") -> str:
    text = io.StringIO()
    # Unquoted, the text after a semicolon would be a cell of its own in much of Europe.
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerows(map(_field, row) for row in rows)
    return text.getvalue()


def write_marks(path: Path, rows: Sequence[Sequence[Any]], copy: Path) -> Path | None:
    """`copy` is the file as last written. If it has been edited since, return where it went."""
    kept = None
    if path.exists() and not (copy.exists() and copy.read_bytes() == path.read_bytes()):
        names = (path.with_stem(f"{path.stem}-edited-{n}") for n in itertools.count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
    for target in (path, copy):
        write_text(target, _csv(rows), _EXCEL)
    return kept


class WrittenSheet:
    """Rows are only ever added to it, so nothing that the lecturer typed can be lost."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = read_text(path) if path.exists() else _csv([_COLUMNS])
        self._delimiter = max(",;\t", key=self._text.partition("\n")[0].count)
        reader = csv.DictReader(
            io.StringIO(self._text, newline=""), delimiter=self._delimiter, restval=""
        )
        self._columns = list(reader.fieldnames or ())
        if missing := [name for name in ("mark", "comment", "key") if name not in self._columns]:
            raise CommandError(f"{path} has lost its column {missing[0]!r}. Put it back.")
        self._rows = list(reader)

    def typed(self, question: Question) -> Typed:
        rows = [row for row in self._rows if row["key"] == question.key]
        row = next((row for row in rows if row["mark"].strip()), rows[0] if rows else None)
        if row is None or not row["mark"].strip():
            return Typed(None, row["comment"] if row else "")
        try:
            mark = float(row["mark"].replace(",", "."))
        except ValueError:
            mark = -1
        if not 0 <= mark <= question.points:
            raise CommandError(
                f"in {self.path.name}, {question.student} has {row['mark']!r} for {question.part}."
                f" It must be a number from 0 to {question.points:g}."
            )
        return Typed(mark, row["comment"])

    def unused(self, questions: Sequence[Question]) -> list[str]:
        """The typed marks whose answer has since been changed, renamed or removed."""
        keys = {question.key for question in questions}
        stale = (row for row in self._rows if row["mark"].strip() and row["key"] not in keys)
        return [f"{row.get('student')}, {row.get('part')}" for row in stale]

    def add(self, questions: Sequence[Question]) -> None:
        keys = {row["key"] for row in self._rows}
        new = {
            q.key: {"student": q.student, "part": q.part, "out of": q.points, "key": q.key}
            for q in questions
            if q.key not in keys
        }
        if new:
            rows = ([row.get(column) for column in self._columns] for row in new.values())
            text = self._text.rstrip("\r\n") + "\r\n" + _csv(rows, self._delimiter)
            write_text(self.path, text, _EXCEL)
