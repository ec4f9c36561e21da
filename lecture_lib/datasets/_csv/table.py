"""A table as it was read, before a target and features are chosen."""

import difflib
import unicodedata
from dataclasses import dataclass, field

import numpy as np

GAPS = {"", "?", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
LIKELY_GAPS = {"na", "n/a", "n.a.", "<na>", "nan", "null"}
GAPS_AMONG_NUMBERS = GAPS | LIKELY_GAPS | {"none", "missing", "-", "--", "–", "—", ".", ".."}


def key(text: str) -> str:
    """What two spellings of one name have in common."""
    text = unicodedata.normalize("NFKC", text).casefold().strip('"')
    return " ".join(text.replace("_", " ").split())


def quote(text: str) -> str:
    return f"'{text}'" if len(text) <= 60 else f"'{text[:59]}…'"


@dataclass(eq=False)
class Column:
    name: str
    values: np.ndarray  # Numbers, or places in `categories`. NaN is a gap.
    categories: tuple[str, ...] = ()
    fault: str = ""  # Why it cannot be used.
    doubt: str = ""  # Why it is a feature only when asked for.
    notes: list[str] = field(default_factory=list)  # The decisions made in reading it.
    first: tuple[str, ...] = ()  # Its first cells, as typed.


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    notes: list[str]

    def __getitem__(self, name: str | int) -> Column:
        """The column at this position, or with this name in any letter case and spacing."""
        if not isinstance(name, str):
            if name not in range(-len(self.columns), len(self.columns)):
                raise ValueError(f"{name!r} is no name, nor a position below {len(self.columns)}.")
            return self.columns[name]
        found = [column for column in self.columns if column.name == name]
        found = found or [column for column in self.columns if key(column.name) == key(name)]
        if len(found) == 1:
            return found[0]
        names = [column.name for column in found or self.columns]
        names.sort(key=lambda other: -difflib.SequenceMatcher(None, key(name), key(other)).ratio())
        listed = ", ".join(map(quote, names[:12])) + (", …" if len(names) > 12 else "")
        message = f"There is no column {quote(name)}. Choose from {listed}."
        raise ValueError(" ".join([message, *self.notes]))  # They say which row is the header.
