"""The `ncclust` command."""

import os
import sys


def run() -> None:
    # We thread above BLAS, so that --threads is the whole budget and sums keep one order. Set before numpy loads.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"
    from ncclust.stages.main import main

    sys.exit(main(sys.argv[1:]))


if __name__ == "__main__":
    run()
