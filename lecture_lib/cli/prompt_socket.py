"""A Jupyter Server extension that sends each of a kernel's messages at once.

By default TCP holds a small message back until the one before it is acknowledged, which can take
40 ms or a round trip. A frame always follows a small "busy" message, so it would wait that long.
"""

from typing import Any

SETTING = "kernel_websocket_connection_class"


def without_delay(connection: type) -> type:
    class PromptConnection(connection):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    return PromptConnection


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """It builds on the class in use, which may be a gateway's or an administrator's own."""
    settings = server.web_app.settings
    settings[SETTING] = without_delay(settings[SETTING])
