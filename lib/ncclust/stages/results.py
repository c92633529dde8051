"""The folder of results that both whole-pipeline commands write."""

from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ncclust.formats.clusters import write_cluster_bed, write_clusters
from ncclust.formats.neighbours import write_neighbour_table
from ncclust.formats.outputs import Outputs
from ncclust.formats.runs import RUN_FILE, files_of_run, write_dropped, write_run
from ncclust.kernel.graph import NeighbourGraph
from ncclust.report.findings import Findings
from ncclust.stages.options import report_dropped
from ncclust.stages.reporting import write_report_files


class Results:
    """Make it first, so that an unusable folder stops the run at once. It replaces the files of an earlier run."""

    def __init__(self, arguments: Namespace, outputs: Outputs) -> None:
        self._arguments, self._outputs = arguments, outputs
        self._clusters = self.file("clusters.tsv")
        outputs.remove(files_of_run(arguments.out))

    def file(self, name: str) -> Path:
        return self._outputs.file(self._arguments.out / name)

    def folder(self, name: str) -> Path:
        return self._outputs.folder(self._arguments.out / name)

    def finish(self, command: str, settings: Mapping[str, Any], findings: Findings, listing: NeighbourGraph) -> None:
        """Write what the pipelines have in common, the record of the run last."""
        write_clusters(self._clusters, findings.clusters)
        write_cluster_bed(self.file("clusters.bed"), findings.clusters, findings.graph.places)
        write_neighbour_table(self.file("neighbours.tsv"), listing)
        write_dropped(self.file("dropped.tsv"), findings.ledger.dropped)
        write_report_files(findings, self._arguments, self._outputs)
        out = self._arguments.out
        files = [
            path.relative_to(out.resolve()) for path in self._outputs.files() if path.is_relative_to(out.resolve())
        ]
        write_run(self.file(RUN_FILE), command, settings, findings.ledger, files)
        report_dropped(self._arguments, self._outputs, findings.ledger)
        found = f"{len(findings.clusters.members()):,} clusters among {len(findings.ids):,} {findings.nouns[1]}"
        self._outputs.farewell = f"{found}; see {out / 'report.html'}"
