"""Fuzz parsers with atheris; any failure but our own error stops the run. Not part of CI.

    uv run --with atheris python tests/fuzz/run.py CORPUS_FOLDER SECONDS [TARGET ...]

The named targets (default: all) share one process: the first byte of an input picks the target.
"""

import contextlib
import importlib
import sys
import tempfile
from pathlib import Path

import atheris


def load_targets():
    areas = [path.stem for path in Path(__file__).parent.glob("*.py") if path.stem != "run"]
    # Only the parsers are instrumented: numba cannot compile instrumented kernels.
    from ncclust import formats

    for path in Path(formats.__file__).parent.glob("*.py"):
        module = importlib.import_module(f"ncclust.formats.{path.stem}")
        for value in list(vars(module).values()):
            for function in vars(value).values() if isinstance(value, type) else [value]:
                if type(function) is type(load_targets) and function.__module__ == module.__name__:
                    atheris.instrument_func(function)
    return {name: target for area in sorted(areas) for name, target in importlib.import_module(area).TARGETS.items()}


def main():
    from ncclust.support.errors import NcclustError

    corpus, seconds, *names = sys.argv[1:]
    targets = load_targets()
    chosen = [targets[name] for name in names or targets]
    Path(corpus).mkdir(parents=True, exist_ok=True)
    for number, (_, seeds) in enumerate(chosen):
        for index, seed in enumerate(seeds):
            (Path(corpus) / f"seed-{number}-{index}").write_bytes(bytes([number]) + seed)
    path = Path(tempfile.mkdtemp()) / "input"

    def parse(data):
        path.write_bytes(data[1:])
        with contextlib.suppress(NcclustError):
            chosen[sum(data[:1]) % len(chosen)][0](path)

    atheris.Setup(
        [sys.argv[0], corpus, f"-max_total_time={seconds}", f"-artifact_prefix={corpus}/", "-timeout=120"], parse
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main()
