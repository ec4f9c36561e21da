"""Write the handouts, run so that they open with their labs' pictures."""

import tempfile
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.filters import strip_ansi
from nbgrader.utils import compute_checksum, is_solution

from ..errors import CommandError
from ..files import write_text
from ..refreshing import refresh_outputs
from .assignment import Assignment, read_assignment


def _sources(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if found := sorted(p for p in path.glob("[!.]*") if p.suffix.lower() == ".ipynb"):
        return found
    raise CommandError(f"there is no notebook in {path}")


def _is_blank_handout(path: Path) -> bool:
    try:
        answers = [cell for cell in nbformat.read(path, as_version=4).cells if is_solution(cell)]
        same = [cell.metadata.nbgrader.checksum == compute_checksum(cell) for cell in answers]
    except ValueError, AttributeError, KeyError, nbformat.ValidationError:
        return False
    return bool(same) and all(same)


def _run(assignment: Assignment, folder: Path) -> None:
    try:
        refresh_outputs(assignment.handout, folder)
    except (CommandError, CellExecutionError, DeadKernelError) as error:
        raise CommandError(
            f"no handout was written, because that of {assignment.path.name} does not run with"
            f" its answers left blank: {strip_ansi(str(error))}"
        ) from None


def write_handouts(sources: Path, folder: Path) -> None:
    assignments = {folder / path.name: read_assignment(path) for path in _sources(sources)}
    for target in assignments:
        if target.exists() and not _is_blank_handout(target):
            raise CommandError(
                f"{target} is not a blank handout. Move it, or choose another folder."
            )
    # Beside the other handouts, as a student has them. Beside the sources, one could read those.
    with tempfile.TemporaryDirectory() as scratch:
        for target, assignment in assignments.items():
            nbformat.write(assignment.handout, Path(scratch, target.name))
            assignment.copy_data(Path(scratch))
        for assignment in assignments.values():
            _run(assignment, Path(scratch))
    for target, assignment in assignments.items():
        write_text(target, nbformat.writes(assignment.handout) + "\n")
        assignment.copy_data(folder)
        print(f"Wrote {target}")
