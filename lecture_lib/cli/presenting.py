"""Serve one notebook as slides, with Voila: its labs live, and no way to run other code."""

import functools
import html
import webbrowser
from pathlib import Path
from typing import Any

import nbformat
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from nbformat import NotebookNode
from traitlets.config import Config
from voila.app import Voila

from .files import ASSETS
from .prompt_socket import without_delay
from .prose import drop_what_is_live_only, style
from .screens import deck_of

# The labs that an exercise drives would have nothing to show.
_SOLVE = "import lecture_lib.teaching.solving\nlecture_lib.teaching.solving.solve(globals());"


def _prepare(_request: Any, notebook: NotebookNode, cwd: str) -> NotebookNode:
    drop_what_is_live_only(notebook)
    notebook.cells.append(nbformat.v4.new_code_cell(_SOLVE))
    return notebook


class Presenter(Voila):
    def setup_template_dirs(self) -> None:
        super().setup_template_dirs()
        self.template_paths.insert(0, str(ASSETS))

    def launch_browser(self) -> None:
        """Voila's own leaves out the token. In a private file, no other user can see it."""
        address = html.escape(f"{self.connection_url}?token={self.identity_provider.token}")
        file = Path(self.connection_dir, "open.html")
        file.write_text(f'<meta http-equiv="refresh" content="0;url={address}">', encoding="utf-8")
        webbrowser.open(file.as_uri())


def present(notebook: Path, options: list[str]) -> None:
    config = Config(
        Voila={
            "auto_token": True,
            "kernel_websocket_connection_class": without_delay(ZMQChannelsWebsocketConnection),
        },
        VoilaExporter={"template_file": "slides.html.j2"},
        # A slip in one cell must not cost the labs below it.
        VoilaExecutor={"allow_errors": True},
        KernelManager={"transport_encryption": "auto"},
        VoilaConfiguration={
            "prelaunch_hook": _prepare,
            "resources": {
                "deck_of": functools.partial(deck_of, folder=notebook.parent),
                "style": style(),
            },
            "show_tracebacks": True,
            "allow_template_override": "NO",
            "allow_theme_override": "NO",
            # Voila serves these to anybody. The slides hold their images.
            "file_allowlist": [],
            "extension_denylist": ["overfit-lab"],
        },
    )
    Presenter.launch_instance([str(notebook), *options], config=config)
