"""What Binder's start script and `lecture-lab` change in a server, so that frames flow evenly."""

import os

import pytest

from tests.browser.jupyter import JUPYTERLAB, binder, in_kernel, notebook, serve

# An administrator's own class of connection. It notes how the real socket is set.
PROBE = """
import pathlib, socket
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

class Probe(ZMQChannelsWebsocketConnection):
    def connect(self):
        tcp = self.websocket_handler.ws_connection.stream.socket
        prompt = bool(tcp.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))
        pathlib.Path(__file__).with_name("prompt").write_text(str(prompt))
        return super().connect()
"""
USE_PROBE = "--ServerApp.kernel_websocket_connection_class=probe.Probe"
WATCH_ICON = """() => {
  window.swaps = 0;
  const observer = new MutationObserver((changes) => (swaps += changes.length));
  observer.observe(document.head, {subtree: true, attributeFilter: ['rel', 'href']});
}"""


@pytest.mark.parametrize("app", ["lab/tree", "notebooks"])
@pytest.mark.parametrize("ours", [True, False])
def test_a_message_is_sent_at_once_and_swaps_no_icon(browser, tmp_path, monkeypatch, ours, app):
    """A plain server does neither. If it ever does, our settings can go."""
    (tmp_path / "probe.py").write_text(PROBE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    start = binder(tmp_path, USE_PROBE) if ours else serve(tmp_path, (*JUPYTERLAB, USE_PROBE))
    with start as server:
        server.write("empty.ipynb", "")
        with notebook(browser, server.url("empty.ipynb", app), run=False) as page:
            page.evaluate(WATCH_ICON)
            assert in_kernel(page, "6 * 7") == 42
            assert (page.evaluate("swaps") == 0) == ours
    assert (tmp_path / "prompt").read_text() == str(ours)
