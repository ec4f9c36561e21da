"""A real JupyterHub on loopback, set up from `hub/values.yaml` as the Helm chart would do it.

A student's server is a process and not a pod. Like a pod, it starts with a new copy of the lessons.
"""

import contextlib
import json
import os
import secrets
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import matplotlib
import psutil
import yaml
from traitlets.config import Config

from tests.browser.jupyter import ROOT, free_port, with_our_python
from tests.deployment.environments import conda

VALUES = yaml.safe_load((ROOT / "hub/values.yaml").read_text())
# A pod has its own ports. Here two servers could give their kernels the same, so they use files.
POD = (
    'cd && rm -rf notebooks && cp -r "$0/notebooks" . && exec "$0/binder/start" "$@"'
    ' --KernelManager.transport=ipc --KernelManager.ip="$HOME/.kernel"'
)
SERVER = [
    *("jupyterhub-singleuser", "--allow-root", "--LabApp.expose_app_in_browser=True"),
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


class Hub(NamedTuple):
    url: str
    password: str
    process: psutil.Process
    log: Path

    def processes_of(self, student):
        """Their server first, and then its kernels. None, once the server has stopped."""
        for child in self.process.children():
            with contextlib.suppress(psutil.Error):
                if child.environ().get("JUPYTERHUB_USER") == student:
                    return [child, *child.children(recursive=True)]
        return []


def _with_culler(config, seconds):
    command = [sys.executable, "-m", "jupyterhub_idle_culler", f"--timeout={seconds}"]
    scopes = ["list:users", "read:users:activity", "read:servers", "delete:servers"]
    config.JupyterHub.services = [{"name": "culler", "command": [*command, "--cull-every=2"]}]
    config.JupyterHub.load_roles = [{"name": "culler", "scopes": scopes, "services": ["culler"]}]
    config.JupyterHub.last_activity_interval = 2


def _config(folder, port, password, proxy):
    config = Config(VALUES["hub"]["config"]).copy()
    config.merge(
        Config(
            JupyterHub={
                "bind_url": f"http://127.0.0.1:{port}",
                "hub_bind_url": f"http://127.0.0.1:{free_port()}",
                "concurrent_spawn_limit": VALUES["hub"]["concurrentSpawnLimit"],
                "spawner_class": "simple",
                "tornado_settings": {"slow_spawn_timeout": 0},
            },
            ConfigurableHTTPProxy={
                "api_url": f"http://127.0.0.1:{free_port()}",
                "command": [str(proxy / "bin/node"), str(proxy / "bin/configurable-http-proxy")],
            },
            SharedPasswordAuthenticator={"user_password": password},
            SimpleLocalProcessSpawner={"home_dir_template": f"{folder}/homes/{{username}}"},
            Spawner={
                "cmd": ["bash", "-c", POD, str(ROOT), *SERVER],
                "env_keep": ["PATH", "JAX_COMPILATION_CACHE_DIR", "MPLCONFIGDIR"],
                "start_timeout": 300,
            },
        )
    )
    return config


@contextlib.contextmanager
def jupyterhub(folder, cull_after=VALUES["cull"]["timeout"]):
    port, password, log = free_port(), secrets.token_hex(), folder / "hub.log"
    config = _config(folder, port, password, conda(folder / "proxy", "configurable-http-proxy"))
    _with_culler(config, cull_after)
    (folder / "hub.json").write_text(json.dumps(config))
    # As in the image, Matplotlib has listed the fonts already.
    env = with_our_python(os.environ) | {"MPLCONFIGDIR": matplotlib.get_cachedir()}
    with log.open("w") as file:
        command = [sys.executable, "-m", "jupyterhub", "--config=hub.json"]
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=file, stderr=file)
    try:
        while "JupyterHub is now running" not in log.read_text():
            with contextlib.suppress(subprocess.TimeoutExpired):
                raise AssertionError(process.wait(0.2), log.read_text())
        yield Hub(f"http://127.0.0.1:{port}", password, psutil.Process(process.pid), log)
    finally:
        process.terminate()
        process.wait()
