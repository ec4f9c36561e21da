"""An assignment: its source in nbgrader's format, and the handout that nbgrader makes of it."""

import copy
import logging
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.nbgraderformat import MetadataValidator, ValidationError
from nbgrader.nbgraderformat.common import SchemaMismatchError
from nbgrader.utils import is_grade, is_solution, is_task

from ...saving import ORIGINAL
from ..errors import CommandError
from ..files import read_notebook
from .regions import are_paired

_YOUR_CODE = "# Your code here."
_STUB = f"return ...  {_YOUR_CODE}"  # nbgrader's own stub raises, which would stop Run All.
DATA = "data"  # A folder of this name, beside a source, goes wherever the notebook runs.

# nbgrader logs whole cells and tracebacks beside the errors that we report in one line.
QUIET = logging.Logger("nbgrader", logging.CRITICAL)


@dataclass(frozen=True)
class Assignment:
    path: Path
    source: NotebookNode
    handout: NotebookNode  # Cell for cell like the source, with no outputs.

    def copy_data(self, folder: Path) -> None:
        if (data := self.path.with_name(DATA)).is_dir():
            shutil.copytree(data, folder / DATA, dirs_exist_ok=True)


def name_of(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def points_of(cell: NotebookNode) -> float:
    graded = is_grade(cell) or is_task(cell)
    return float(cell.metadata.nbgrader.get("points", 0)) if graded else 0.0


def is_test(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_grade(cell) and not is_solution(cell)


def is_written(cell: NotebookNode) -> bool:
    """Whether the lecturer gives this cell's marks."""
    return points_of(cell) > 0 and not is_test(cell)


def _handout(source: NotebookNode) -> NotebookNode:
    """The steps of `nbgrader generate_assignment`, less those that need a course's database."""
    steps = [
        preprocessors.ClearOutput(),
        preprocessors.LockCells(),
        preprocessors.ClearSolutions(
            code_stub={"python": _STUB}, text_stub="*Your answer here.*", log=QUIET
        ),
        preprocessors.ClearHiddenTests(),
        preprocessors.ClearMarkScheme(enforce_metadata=False),
    ]
    handout = copy.deepcopy(source)
    for step in steps:
        step.preprocess(handout, {})
    for cell in handout.cells:
        outside_a_function = f"^{re.escape(_STUB)}"
        cell.source = re.sub(outside_a_function, f"pass  {_YOUR_CODE}", cell.source, flags=re.M)
        cell.source = cell.source.rstrip()
        if is_solution(cell):  # Each of these can hold a copy of the solution.
            cell.metadata.pop(ORIGINAL, None)
            cell.pop("attachments", None)
    return preprocessors.ComputeChecksums().preprocess(handout, {})[0]


def read_assignment(path: Path) -> Assignment:
    source = read_notebook(path)
    answers = [cell for cell in source.cells if is_solution(cell)]
    if not answers:
        raise CommandError(
            f"{path.name} is not a source: no cell is an answer, in nbgrader's terms"
        )
    if all("checksum" in cell.metadata.nbgrader for cell in answers):
        raise CommandError(f"{path.name} is a handout. Give its source, which has the solutions.")
    for number, cell in enumerate(source.cells, 1):
        if not are_paired(cell.source):
            raise CommandError(
                f"cell {number} of {path.name} has a BEGIN or END line that is mistyped or alone"
            )
    try:
        MetadataValidator().validate_nb(source)
        return Assignment(path, source, _handout(source))
    except (ValidationError, SchemaMismatchError, RuntimeError, ValueError) as error:
        reason = str(error).strip().splitlines()[0]
        raise CommandError(f"nbgrader refuses {path.name}: {reason}") from None
