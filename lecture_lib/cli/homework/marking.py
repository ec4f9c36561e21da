"""Mark a folder of submissions, and write the marks and the feedback."""

import itertools
import re
import sys
from pathlib import Path
from typing import Any

from ..errors import CommandError
from ..files import write_text
from .answers import steps_of
from .assignment import Assignment, read_assignment
from .limits import Limits, jobs_that_fit
from .pages import feedback_page, written_page
from .reports import Report, make_report, questions_of
from .results import outcomes_of
from .sheets import WrittenSheet, write_marks
from .submissions import find_submissions

_STORE = ".marking"  # What makes a second run quick. It also shows that a folder is ours.


def _check_folders(submissions: Path, folder: Path) -> None:
    if not submissions.is_dir():
        raise CommandError(f"{submissions} is not a folder. If it is a zip file, unpack it first.")
    if folder.resolve().is_relative_to(submissions.resolve()):
        raise CommandError("the marks cannot go among the submissions. Choose another folder.")
    taken = (folder / name for name in ("feedback", "written.html"))
    if not (folder / _STORE).exists() and (path := next(filter(Path.exists, taken), None)):
        raise CommandError(f"{path} would be replaced. Move it, or choose another folder.")


def _page_names(reports: list[Report]) -> list[str]:
    """Names that any system allows, and that differ even where case does not count."""
    names: dict[str, str] = {}
    for report in reports:
        stem = re.sub(r"[^\w .-]", "_", report.submission.student)[:60].strip(" .-") or "_"
        tries = (f"{stem}.html" if n == 1 else f"{stem}_{n}.html" for n in itertools.count(1))
        name = next(name for name in tries if name.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())


def _row(report: Report, page: str) -> dict[str, Any]:
    waiting = f"Written parts to mark: {report.unmarked}." if report.unmarked else ""
    return {
        "student": report.submission.student,
        "total": report.total,
        "out of": report.out_of,
        "note": f"{report.submission.note} {waiting}".strip(),
        # With its points, a part's heading cannot be that of another column.
        **{f"{part.name} ({part.points:g})": part.earned for part in report.parts},
        "file": str(report.submission.file),
        "feedback": page,
    }


def _write(reports: list[Report], assignment: Assignment, folder: Path) -> None:
    pages = _page_names(reports)
    for report, page in zip(reports, pages, strict=True):
        write_text(folder / "feedback" / page, feedback_page(report, assignment))
    rows = list(map(_row, reports, pages, strict=True))
    table = [list(rows[0]), *(list(row.values()) for row in rows)]
    if kept := write_marks(folder / "marks.csv", table, folder / _STORE / "marks.csv"):
        _warn(f"marks.csv had been edited. Your version is kept as {kept.name}")


def _warn(text: str) -> None:
    # A file's name could hold a terminal's control codes.
    print("".join(c if c.isprintable() else "?" for c in text), file=sys.stderr)


def mark(source: Path, submitted: Path, folder: Path, limits: Limits, jobs: int | None) -> None:
    assignment = read_assignment(source)
    _check_folders(submitted, folder)
    submissions, others = find_submissions(submitted, assignment)
    if not any(each.work for each in submissions):
        raise CommandError(f"no notebook in {submitted} is the assignment {source.stem}")

    programs = [steps_of(each.work, assignment) for each in submissions if each.work]
    jobs = jobs or jobs_that_fit(limits)
    outcomes = outcomes_of(programs, assignment, limits, jobs, folder / _STORE)
    runs = (list(zip(*run, strict=True)) for run in zip(programs, outcomes, strict=True))

    # Read only now, since the lecturer may have been typing while the notebooks ran.
    sheet = WrittenSheet(folder / "written.csv")
    reports = [
        make_report(each, assignment, next(runs) if each.work else [], sheet)
        for each in submissions
    ]
    questions = [question for each in submissions for question in questions_of(each, assignment)]
    sheet.add(sorted(questions, key=lambda q: [p.name for p in reports[0].parts].index(q.part)))
    if questions:
        write_text(folder / "written.html", written_page(questions, assignment))
    _write(reports, assignment, folder)

    for file in others:
        _warn(f"Passed over: {file}")
    for each in (each for each in submissions if each.note):
        _warn(f"{each.file}: {each.note}")
    for row in sheet.unused(questions):
        _warn(f"Not used, as that answer has changed or gone: your mark for {row}")
    print(f"Marked {len(reports)}: see marks.csv and feedback/ in {folder}")
    if unmarked := sum(report.unmarked for report in reports):
        print(
            f"Written answers to mark: {unmarked}. Read them in written.html, type the marks into"
            " written.csv, and run this command again."
        )
