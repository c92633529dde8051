"""Run the sharded workflow through Galaxy on a one-node Slurm, and compare its clusters with those of one process."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from deploy import SLURM_JOBS, TEST_DATA, WRAPPERS
from deploy.client import History, read_dataset
from deploy.local_galaxy import running_galaxy
from deploy.local_slurm import completed_jobs, running_slurm


def clusters_on_slurm(alignments: Path, shards: int, scratch: Path) -> str:
    with running_slurm() as slurm_config:
        os.environ["SLURM_CONF"] = str(slurm_config)
        with running_galaxy(scratch / "galaxy", WRAPPERS, jobs=yaml.safe_load(SLURM_JOBS.read_text())) as galaxy:
            history = History(galaxy, "Slurm")
            inputs = {
                "Alignments": history.upload_list("screen", {alignments.stem: alignments}),
                "Number of shards": shards,
            }
            clusters = read_dataset(galaxy, history.run_workflow("rnascclust-screen", inputs)["Clusters"])
        print(f"Slurm completed {completed_jobs(slurm_config)} jobs.")
    return clusters


def clusters_in_one_process(alignments: Path, scratch: Path) -> str:
    subprocess.run([sys.executable, "-m", "ncclust", "rnascclust", alignments, "--out", scratch], check=True)
    return (scratch / "clusters.tsv").read_text()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m deploy.check_slurm", description=__doc__)
    parser.add_argument("alignments", type=Path, nargs="?", default=TEST_DATA / "alignments.sto")
    parser.add_argument("--shards", type=int, default=4)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        expected = clusters_in_one_process(arguments.alignments, Path(scratch)).splitlines()[1:]
        found = clusters_on_slurm(arguments.alignments, arguments.shards, Path(scratch)).splitlines()[1:]
    if sorted(found) != sorted(expected):
        sys.exit(f"The clusters differ, in {len(set(found) ^ set(expected))} rows of the two tables.")
    print(f"All {len(found):,} items have the same cluster as in one process.")


if __name__ == "__main__":
    main()
