"""Find the students' notebooks in a folder, as a learning platform delivers them."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from ..files import read_text
from .answers import Cell, Work, sort_cells
from .assignment import Assignment

_LARGEST = 100_000_000  # Bytes. Parsing takes several times as much memory.
_COPY = re.compile(r" ?\(\d+\)$| - Copy$|-Copy\d+$| copy$")  # What a second download is called.


@dataclass(frozen=True)
class Submission:
    student: str
    file: PurePosixPath  # Within the folder of submissions.
    work: Work | None  # None if there is nothing to mark, and then `note` says why.
    note: str = ""


def _cell(raw: Any) -> Cell:
    """Only the text and what identifies it. Outputs, points and tags are never read."""
    metadata = raw.get("metadata") or {}
    grading = metadata.get("nbgrader")
    grading = grading if isinstance(grading, dict) else {}
    return Cell(
        source="".join(raw["source"]).encode(errors="replace").decode(),
        is_code=raw["cell_type"] == "code",
        id=str(raw.get("id") or metadata.get("id", "")),  # Colab keeps it in the metadata.
        name=str(grading.get("grade_id", "")),
    )


def _read(path: Path, assignment: Assignment) -> tuple[Work | None, str]:
    try:
        if path.stat().st_size > _LARGEST:
            return None, f"The file is larger than {_LARGEST // 10**6} MB."
        cells = [_cell(raw) for raw in json.loads(read_text(path))["cells"]]
    except OSError as error:
        return None, f"The file cannot be read: {error.strerror}."
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        return None, "The file is damaged, or is not a notebook."
    work = sort_cells(cells, assignment)
    return work, "" if work else f"This notebook is not the assignment {assignment.path.stem}."


def _files(folder: Path) -> list[PurePosixPath]:
    found = (PurePosixPath(p.relative_to(folder).as_posix()) for p in folder.rglob("*"))
    return sorted(
        file
        for file in found
        if (folder / file).is_file()
        and not any(part.startswith(".") or part == "__MACOSX" for part in file.parts)
    )


def _name(text: str) -> str:
    """macOS stores an accent apart from its letter, and a zip file's names may not be UTF-8."""
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode())


def _stem(file: PurePosixPath) -> str:
    return re.sub(r"\.ipynb(\.\w+)?$|\.\w+$", "", file.name, flags=re.I)


def _in_one_folder(student: str, files: list[Submission]) -> list[Submission]:
    """Every copy of the assignment. If there is none, one file stands for the student."""
    usable = [each for each in files if each.work]
    if len(usable) > 1:
        note = f"One of {len(usable)} notebooks in this folder. Each is marked."
        return [replace(each, student=f"{student}/{each.student}", note=note) for each in usable]
    return [replace((usable or sorted(files, key=_is_stray))[0], student=student)]


def _is_stray(submission: Submission) -> bool:
    return not submission.work and ".ipynb" not in submission.file.name.lower()


def _side_by_side(files: list[Submission]) -> list[Submission]:
    kept = [each for each in files if not _is_stray(each)]
    owners = [_COPY.sub("", each.student).casefold() for each in kept]
    counts = Counter(owners)
    return [
        replace(each, note=f"{each.note} One of {counts[owner]} files of this name.".strip())
        if counts[owner] > 1
        else each
        for each, owner in zip(kept, owners, strict=True)
    ]


def find_submissions(
    folder: Path, assignment: Assignment
) -> tuple[list[Submission], list[PurePosixPath]]:
    """The submissions, and the other files. A student's name is that of a sub-folder or a file."""
    files = _files(folder)
    # Unpacking a zip file often leaves everything inside one more folder.
    wrapped = len(files) > 1 and len({file.parts[0] for file in files}) == 1
    by_folder = defaultdict(list)
    for file in files:
        parts = file.parts[wrapped:]
        found = Submission(_name(_stem(file)), file, *_read(folder / file, assignment))
        by_folder[_name(parts[0]) if len(parts) > 1 else ""].append(found)
    submissions = _side_by_side(by_folder.pop("", []))
    for student, theirs in by_folder.items():
        submissions += _in_one_folder(student, theirs)
    submissions.sort(key=lambda each: each.student.casefold())
    return submissions, sorted(set(files) - {each.file for each in submissions})
