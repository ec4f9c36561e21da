"""The environment in which the labs run best, on a laptop, on Binder and on a hub.

`python -m lecture_lib.cli.environment COMMAND ...` runs a command in it.
"""

import os
import sys
from pathlib import Path

from jupyter_core.paths import jupyter_data_dir

from .files import ASSETS

# XLA and OpenBLAS size their pools by the host's cores, and not by a container's quota. The labs'
# arrays are so small that extra threads only get in each other's way.
ONE_THREAD = dict.fromkeys(("PJRT_NPROC", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"), "1")


def prepare_kernels() -> None:
    """For the kernels that this process will start. The user's own settings win."""
    for_kernels = ONE_THREAD | {
        # Compiling is half of a lesson's start, and need not be done again after a restart.
        "JAX_COMPILATION_CACHE_DIR": str(Path(jupyter_data_dir(), "overfit-lab-compiled")),
        "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
        # On some processors XLA logs a false alarm for each program that it finds there.
        "TF_CPP_MIN_LOG_LEVEL": "3",
    }
    for name, value in for_kernels.items():
        os.environ.setdefault(name, value)


def prepare_jupyterlab() -> None:
    """Also give JupyterLab and its server the configuration in `assets`, for this run alone."""
    prepare_kernels()
    folders = filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), str(ASSETS)])
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(folders)


if __name__ == "__main__":
    prepare_jupyterlab()
    os.execvp(sys.argv[1], sys.argv[1:])
