"""`tags` and `blockclust` on simulated BAM files with realistic names and qualities."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import NCCLUST, Cost, Row, measure, one_by_one
from simulator.genes import Genome, make_genome
from simulator.libraries import Library
from simulator.library_files import write_bam, write_scattered_bam

RECORDS_PER_LOCUS = 10_000_000 / 6_000
LOCUS_SPACING = 1000
CLASSIFY = "classify ./features --loci ./loci --out ./classes --candidates ./new --graph ./graph --clusters ./clusters"
GALAXY_REPORT = "--archive ./results.zip --markdown ./report.md"


def simulated_genome(loci: int) -> Genome:
    return make_genome(loci, np.random.default_rng(1), contigs=24, spread=1.2)


def simulated_bam(scratch: Path, loci: int, sample: int = 1, samples: int = 1) -> Path:
    """Kept in `scratch` for later runs, as the largest takes minutes to write. Samples divide the records."""
    path = scratch / (f"reads-{loci}.bam" if samples == 1 else f"reads-{loci}-{sample}-of-{samples}.bam")
    if not path.exists():
        library = Library(sample, round(loci * RECORDS_PER_LOCUS / samples))
        write_bam(path.with_suffix(".partial"), simulated_genome(loci), library)
        path.with_suffix(".partial").replace(path)
    return path


def scattered_bam(scratch: Path, millions: int) -> Path:
    """Single reads that all differ, as in the background of a raw library."""
    path = scratch / f"scattered-{millions}.bam"
    if not path.exists():
        write_scattered_bam(path.with_suffix(".partial"), millions * 10**6)
        path.with_suffix(".partial").replace(path)
    return path


def long_loci(scratch: Path, count: int) -> Path:
    """Tags of siRNA-like loci of 500 nt, with about 37 blocks each."""
    path, rng = scratch / f"long-{count}.bed", np.random.default_rng(1)
    with path.open("w") as file:
        for locus in range(count):
            starts = np.sort(rng.integers(480, size=150)) + LOCUS_SPACING * locus
            tags = zip(starts, starts + rng.integers(21, 25, 150), rng.geometric(0.4, 150), strict=True)
            file.writelines(f"chr1\t{start}\t{end}\tN|{reads}|1\t{reads}\t+\n" for start, end, reads in tags)
    return path


def counting_cost(reads: Path) -> Cost:
    """The least of three, as the first may have to fetch the file from disk, and would flatter every ratio."""
    return min((measure(["samtools", "view", "-c", reads]) for _ in range(3)), key=lambda cost: cost.cpu)


def command(line: str, folder: Path, *given: object) -> list[object]:
    """A word that starts with ./ is a file in the folder."""
    folder.mkdir(exist_ok=True)
    name, *words = line.split()
    return [name, *given, *(folder / word if word.startswith("./") else word for word in words)]


def eight_stages(reads: Path, folder: Path) -> list[list[object]]:
    """From `tags` on, with no more files than the report needs."""
    lines = (
        "blocks ./tags --out ./groups --counts ./counts",
        "annotate ./groups --out ./loci",
        "encode-profiles ./groups --out ./features",
        "neighbours ./features --out ./graph",
        "cluster ./graph --out ./clusters",
        CLASSIFY,
        "report ./clusters ./graph --blocks ./groups --loci ./classes --counts ./counts --candidates ./new --out ./out",
    )
    return [command("tags --out ./tags", folder, reads), *(command(line, folder) for line in lines)]


def workflow_steps(reads: Path, folder: Path, *annotation: object) -> list[list[object]]:
    """The commands of workflows/blockclust.ga, with every file that their wrappers ask for."""
    steps = [
        command("blocks --out ./groups --counts ./counts --tag-counts ./by-tag --dropped ./dropped", folder, reads),
        command(
            "annotate ./groups --out ./loci --groups-out ./kept --dropped ./rejected --products ./products "
            "--tag-counts ./by-tag --product-counts ./by-product --sample-counts ./samples",
            folder,
        )
        + list(annotation),
        command("encode-profiles ./kept --out ./features", folder),
        command("neighbours ./features --out ./graph --table ./neighbours --neighbours 50", folder),
        command("cluster ./graph --out ./clusters --bed ./bed", folder),
        command(
            CLASSIFY,
            folder,
        ),
    ]
    records = [folder / f"{step[0]}.json" for step in steps]
    report = command(
        "report ./clusters ./graph --blocks ./kept --tag-counts ./by-tag --loci ./classes --counts ./counts "
        "--candidates ./new --out ./page --representatives ./typical --tree ./tree --gff ./gff --plus ./plus "
        f"--minus ./minus --multiqc ./multiqc {GALAXY_REPORT} --records",
        folder,
    )
    return [*([*step, "--record", record] for step, record in zip(steps, records, strict=True)), [*report, *records]]


def whole_tool(reads: Path, folder: Path, *annotation: object) -> list[object]:
    """`blockclust` as its wrapper runs it."""
    line = f"blockclust --out ./whole --sample-counts ./samples --neighbours 50 {GALAXY_REPORT}"
    return [*command(line, folder, reads), *annotation]


def rows(data: Path, scratch: Path, large: bool) -> Iterator[Row]:
    def run(name: str, reads: Path, threads: int = 1) -> Cost:
        return measure([*NCCLUST, name, reads, "--out", scratch / f"{name}-out", "--threads", threads])

    run("blockclust", simulated_bam(scratch, 100))  # compiles the kernels
    folder, small = scratch / "stages", simulated_bam(scratch, 100)
    one_by_one([*eight_stages(small, folder), *workflow_steps(small, folder)])
    reads = simulated_bam(scratch, 6_000)
    counting = counting_cost(reads)
    yield Row("tags, 10 million records", run("tags", reads), "samtools view -c", counting)
    whole = run("blockclust", reads)
    yield Row("blockclust, 10 million records, 6,000 loci", whole, "samtools view -c", counting)
    yield Row("the same, 2 threads", run("blockclust", reads, 2), "1 thread", whole)
    yield Row("the same, as eight stages", one_by_one(eight_stages(reads, folder)), "the one command", whole)
    steps, tool = one_by_one(workflow_steps(reads, folder)), one_by_one([whole_tool(reads, folder)])
    yield Row("the same, as the workflow's seven tools", steps, "the one tool", tool)
    few = run("blocks", small)
    yield Row("blocks, 4 million scattered single reads", run("blocks", scattered_bam(scratch, 4)), "100 loci", few)
    if large:
        published = [*NCCLUST, "blockclust", "--method", "published", "--out", scratch / "long-out", "--threads", 1]
        costs = [measure([*published, long_loci(scratch, count)]) for count in (1_000, 20_000)]
        yield Row("--method published, 20,000 loci of 500 nt", costs[1], "1,000 of them", costs[0])
        reads = simulated_bam(scratch, 60_000)
        larger = run("blockclust", reads)
        yield Row("blockclust, 100 million records, 60,000 loci", larger, "10 million records", whole)
        yield Row("the same, 2 threads", run("blockclust", reads, 2), "1 thread", larger)
