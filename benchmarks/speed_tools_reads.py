"""Each read tool alone, as its wrapper runs it, on 10 million records with their annotation. It sizes Slurm's jobs."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row, one_by_one
from benchmarks.speed_reads import command, counting_cost, simulated_bam, simulated_genome, whole_tool, workflow_steps
from simulator.library_files import write_genome, write_gff3

SAMPLES = 4  # that share the records, for `compare`


def tools(scratch: Path, loci: int) -> Iterator[tuple[str, list[object]]]:
    """In an order in which each finds its inputs."""
    folder, reads, genome = scratch / "read-tools", simulated_bam(scratch, loci), simulated_genome(loci)
    folder.mkdir(exist_ok=True)
    write_genome(folder / "genome.fa", genome)
    write_gff3(folder / "genes.gff3", genome)
    annotation = "--annotation", folder / "genes.gff3"
    yield "tags", command("tags --out ./tags", folder, reads)
    for step in (*workflow_steps(reads, folder, *annotation), whole_tool(reads, folder, *annotation)):
        yield str(step[0]), step
    for line in (
        "mirnas ./kept --loci ./classes --genome ./genome.fa --out ./mirnas --precursors ./stems --matures ./matures",
        "sequences ./classes --genome ./genome.fa --out ./sequences",
        "train ./kept --loci ./loci --out ./model --scores ./scores",
        "evaluate --labels ./loci --neighbours ./graph --clusters ./clusters --predictions ./classes --out ./scores",
        "plot ./results.zip locus_1 --out ./figure.pdf",
    ):
        yield line.split()[0], command(line, folder)

    samples = [simulated_bam(scratch, loci, sample + 1, SAMPLES) for sample in range(SAMPLES)]
    sheet = (f"{path.stem}\t{('control', 'case')[number % 2]}\n" for number, path in enumerate(samples))
    (folder / "sheet").write_text("sample\tgroup\n" + "".join(sheet))
    yield f"blocks, {SAMPLES} samples", command("blocks --out ./pool --tag-counts ./by-sample", folder, *samples)
    line = "compare ./pool --tag-counts ./by-sample --samples ./sheet --control control --out ./comparison"
    yield f"compare, {SAMPLES} samples", command(line, folder)


def rows(data: Path, scratch: Path, large: bool) -> Iterator[Row]:
    one_by_one(words for _, words in tools(scratch, 100))  # compiles the kernels
    counting = counting_cost(simulated_bam(scratch, 6_000))
    for name, words in tools(scratch, 6_000):
        yield Row(f"{name}, 10 million records", one_by_one([words]), "samtools view -c", counting)
