"""`rnascclust` on wide-dev, against ViennaRNA's alignment fold, and on a simulated screen that hides remote-dev."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from benchmarks.baselines import BASELINE
from benchmarks.measure import NCCLUST, Cost, Row, measure, one_by_one
from benchmarks.scoring import score
from ncclust.structures.io.loading import InputSettings, load_alignments
from ncclust.structures.io.stockholm import write_stockholm
from ncclust.support.ledger import Ledger
from ncclust.support.settings import METHODS
from simulator.families import screen


def stages(alignments: Path, scratch: Path, method: str) -> Cost:
    """Up to the clusters."""
    folded, features, graph, clusters = (scratch / name for name in ("folded", "features", "graph", "clusters"))
    commands: list[list[object]] = [
        ["fold", alignments, "--method", method, "--out", folded],
        ["encode-structures", folded, "--out", features],
        ["neighbours", features, "--out", graph],
        ["cluster", graph, "--out", clusters],
    ]
    return one_by_one(commands)


def screen_file(data: Path, scratch: Path, count: int) -> Path:
    """Kept in `scratch` for later runs. Each size has a seed of its own."""
    path = scratch / f"screen-{count}.sto"
    if not path.exists():
        real = load_alignments([data / "alignments" / "remote-dev" / "alignments.sto"], InputSettings(), Ledger())
        write_stockholm(path.with_suffix(".partial"), chain(real, (one for one, _ in screen(count, seed=count))))
        path.with_suffix(".partial").replace(path)
    return path


def whole(alignments: Path, scratch: Path, threads: int) -> Cost:
    return measure([*NCCLUST, "rnascclust", alignments, "--out", scratch / "rnascclust-out", "--threads", threads])


def rows(data: Path, scratch: Path, large: bool) -> Iterator[Row]:
    wide = data / "alignments" / "wide-dev" / "alignments.sto"
    whole(wide, scratch, 1)  # compiles the kernels
    for method in METHODS:
        stages(Path("test-data/alignments.sto"), scratch, method)
    vienna, name = measure([*BASELINE, wide]), "ViennaRNA's alignment fold"
    yield Row("rnascclust, wide-dev, with alignments and report", whole(wide, scratch, 1), name, vienna)
    yield Row("wide-dev, the stages up to the clusters", stages(wide, scratch, "sensitive"), name, vienna)
    yield Row("wide-dev, published, the stages up to the candidates", stages(wide, scratch, "published"), name, vienna)


def screen_rows(data: Path, scratch: Path, large: bool) -> Iterator[Row]:
    """Each size against the one before it, on two threads."""
    whole(screen_file(data, scratch, 1_000), scratch, 1)  # compiles the kernels
    baseline, name = whole(screen_file(data, scratch, 10_000), scratch, 1), "1 thread"
    for count in (10_000, 100_000, 1_000_000)[: 3 if large else 1]:
        cost = whole(screen_file(data, scratch, count), scratch, 2)
        found = score("alignments", scratch / "rnascclust-out", data / "alignments" / "remote-dev")
        kept = ", ".join(f"{kind} {found[kind]}" for kind in ("nn_f1", "ari", "family_f1"))
        yield Row(f"rnascclust, remote-dev among {count:,} ({kept}), 2 threads", cost, name, baseline)
        baseline, name = cost, f"among {count:,}"
