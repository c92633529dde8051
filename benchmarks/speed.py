"""Speed and memory, as ratios to baselines in the same run. Needs samtools, mcl, blastn, Galaxy and an idle machine."""

import argparse
import os
from pathlib import Path

from benchmarks import (
    speed_core,
    speed_galaxy,
    speed_genomes,
    speed_reads,
    speed_sequences,
    speed_structures,
    speed_tools_reads,
    speed_tools_structures,
)
from benchmarks.measure import print_table

PARTS = {
    "reads": speed_reads.rows,
    "genomes": speed_genomes.rows,
    "sequences": speed_sequences.rows,
    "structures": speed_structures.rows,
    "screens": speed_structures.screen_rows,
    "read-tools": speed_tools_reads.rows,
    "structure-tools": speed_tools_structures.rows,
    "core": speed_core.rows,
    "galaxy": speed_galaxy.rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with alignments/")
    parser.add_argument("scratch", type=Path, help="for simulated inputs, which later runs reuse")
    parser.add_argument("--large", action="store_true", help="add the largest inputs, which take over an hour")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
    arguments = parser.parse_args()
    arguments.scratch.mkdir(parents=True, exist_ok=True)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # idle BLAS threads would pad the baselines
    rows = (row for part in arguments.only for row in PARTS[part](arguments.data, arguments.scratch, arguments.large))
    print_table(
        ("Work", "Baseline", "CPU ratio", "Wall ratio", "CPU s", "Wall s", "Peak GB"),
        (
            (
                row.work,
                row.baseline_name,
                row.cost.cpu / row.baseline_cost.cpu,
                row.cost.wall / row.baseline_cost.wall,
                f"{row.cost.cpu:.1f}",
                f"{row.cost.wall:.1f}",
                f"{row.cost.peak_gb:.2f}",
            )
            for row in rows
        ),
    )


if __name__ == "__main__":
    main()
