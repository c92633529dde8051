"""Each structure tool alone, as its wrapper runs it, on a simulated screen. It sizes Slurm's jobs."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row, one_by_one
from benchmarks.speed_reads import command
from benchmarks.speed_structures import screen_file


def tools(data: Path, scratch: Path, count: int) -> Iterator[list[object]]:
    """In an order in which each finds its inputs."""
    folder, alignments = scratch / "structure-tools", screen_file(data, scratch, count)
    yield command("rnascclust --out ./results --archive ./results.zip", folder, alignments)
    yield command("split --out ./shards --shards 8", folder, alignments)
    yield command("fold --out ./folded --structures ./structures", folder, alignments)
    for line in (
        "encode-structures ./folded --out ./features",
        "neighbours ./features --out ./graph --table ./neighbours",
        "cluster ./graph --out ./tight",
        "refine ./tight ./graph ./folded --out ./clusters --summary ./summary --items ./items --stockholm ./aligned",
        "report ./clusters ./graph --alignments ./aligned --folded ./folded --out ./report.html --tree ./tree",
        "plot ./results.zip cluster_1 --out ./figure.pdf",
    ):
        yield command(line, folder)
    references = "--references", data / "alignments" / "wide-dev" / "alignments.sto"
    yield [*command("families ./clusters --folded ./folded --out ./families", folder), *references]


def rows(data: Path, scratch: Path, large: bool) -> Iterator[Row]:
    one_by_one(tools(data, scratch, 100))  # compiles the kernels
    count = 100_000 if large else 10_000
    steps = tools(data, scratch, count)
    whole = one_by_one([next(steps)])
    yield Row(f"rnascclust, {count:,} alignments", whole, "itself", whole)
    for words in steps:
        yield Row(f"{words[0]}, {count:,} alignments", one_by_one([words]), "rnascclust", whole)
    cliques = command("cliques --out ./sets", scratch, data / "alignments" / "rfam-seeds-all.sto.gz")
    yield Row("cliques, all of Rfam's seeds", one_by_one([cliques]), "rnascclust", whole)
