"""The `ncclust` command."""

import gc
import importlib.util
import os
import sys
from pathlib import Path


def defer_import(name: str) -> None:
    """The module is loaded when something in it is first used."""
    parent, _, child = name.rpartition(".")
    spec = importlib.util.find_spec(name)
    if spec and spec.loader and name not in sys.modules:
        spec.loader = importlib.util.LazyLoader(spec.loader)
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(sys.modules[parent], child, module)


def run() -> None:
    # We thread above BLAS, so that --threads is the whole budget and sums keep one order. Set before numpy loads.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"
    # Nearly all objects live to the end, so searching them for cycles, as it runs or at exit, gains nothing.
    gc.set_threshold(200_000)
    for unused in ("numpy.f2py", "numpy.testing"):  # scipy copies every name of numpy, and so would load them
        defer_import(unused)
    from ncclust.cli.main import main

    if tools := os.environ.get("NCCLUST_GALAXY_TOOLS"):
        from ncclust.cli.galaxy_messages import run_job

        status = run_job(main, sys.argv[1:], Path(tools))
    else:
        status = main(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    run()
