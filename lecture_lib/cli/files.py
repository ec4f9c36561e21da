"""Reading and writing, as every command does it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import CommandError

if TYPE_CHECKING:
    from nbformat import NotebookNode

ASSETS = Path(__file__).parent / "assets"


def full_path(text: str) -> Path:
    return Path(text).expanduser().absolute()


def write_whole(target: Path, content: bytes) -> None:
    """Whole or not at all: the next run would take half a file for somebody's work."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    write_whole(path, text.encode(encoding, errors="replace"))


def read_text(path: Path) -> str:
    """Notepad adds a byte order mark, PowerShell writes UTF-16, and Excel its own code page."""
    from bs4 import UnicodeDammit

    data = path.read_bytes()
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]) if data else None
    return (decoded and decoded.unicode_markup) or ""


def read_notebook(path: Path) -> NotebookNode:
    import nbformat  # It takes a second, which copying need not wait for.

    try:
        notebook = nbformat.reads(read_text(path), as_version=4)
        nbformat.validate(notebook)
    except ValueError, AttributeError, nbformat.ValidationError:
        raise CommandError(f"{path} is not a notebook") from None
    return notebook
