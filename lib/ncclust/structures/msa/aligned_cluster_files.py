"""Aligned clusters as Stockholm, their covariance models, and the table that sums them up."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from pathlib import Path

import numpy as np

from ncclust.structures.alignment import Alignment
from ncclust.structures.folding.folded import dot_bracket, pairs_of
from ncclust.structures.folding.folded_file import CONSENSUS, COVARYING_COLUMNS, read_structure
from ncclust.structures.io.records import Record
from ncclust.structures.io.stockholm import HEADER, format_stockholm, parse_stockholm, row_names
from ncclust.structures.msa.aligned_cluster import AlignedCluster, ClusterEvidence, part_name
from ncclust.support.errors import InputError
from ncclust.support.io.tables import write_table
from ncclust.support.io.text import numbered_lines
from ncclust.support.parallel import spans

ALIGNMENT_FILES, MODEL_FILES = "cluster_*.sto", "cluster_*.cm"
SUPPORT, IDENTITY, RENAMED, LENGTHS = "ncclust_support", "ncclust_identity", "ncclust_renamed", "ncclust_lengths"
EVIDENCE = "ncclust_evidence"
EVIDENCE_COLUMNS = (
    *("rank", "structure_score", "structure_fdr"),
    *("covariation_power", "covariation", "repeat", "kink_turn_bits"),
)
_NUMBER = r"(-?[0-9]{1,4}(?:\.[0-9]+)?(?:e-[0-9]+)?)"
_EVIDENCE = re.compile(f"([0-9]{{1,9}}),{_NUMBER},{_NUMBER}?,{_NUMBER},([a-z ]+),([a-z -]*),{_NUMBER}")
NOT_CLUSTERS = "these are not aligned clusters; ncclust refine makes them"


def format_cluster(cluster: AlignedCluster) -> str:
    """An id that cannot name a Stockholm row is given in full on a line of its own."""
    names = zip(row_names(cluster.row_names), cluster.row_names, strict=True)
    features = [(SUPPORT, str(cluster.support)), (IDENTITY, str(cluster.identity))]
    if cluster.evidence:
        features.append(
            (EVIDENCE, ",".join("" if value is None else str(value) for value in astuple(cluster.evidence)))
        )
    features += [(RENAMED, f"{name} {member}") for name, member in names if name != member]
    if cluster.row_names != cluster.members:
        features += [
            (LENGTHS, " ".join(map(str, cluster.lengths[slice(*span)]))) for span in spans(len(cluster.rows), 20)
        ]
    covarying = dot_bracket(np.array(cluster.covarying, int).reshape(-1, 2), len(cluster.structure))
    columns = [(CONSENSUS, cluster.structure), (COVARYING_COLUMNS, covarying)]
    return format_stockholm(Alignment.of(cluster.name, cluster.row_names, cluster.rows), features, columns)


def write_cluster_stockholm(path: Path, clusters: Iterable[AlignedCluster]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(map(format_cluster, clusters))


def write_cluster_alignments(folder: Path, clusters: Iterable[AlignedCluster]) -> None:
    for cluster in clusters:
        write_cluster_stockholm(folder / f"{cluster.name}.sto", [cluster])


def write_cluster_models(folder: Path, clusters: Iterable[AlignedCluster]) -> None:
    for cluster in clusters:
        if cluster.model:
            (folder / f"{cluster.name}.cm").write_text(cluster.model, encoding="utf-8")


def write_cluster_summary(path: Path, clusters: Iterable[AlignedCluster]) -> None:
    header = ("cluster", "size", "support", "mean_identity", "base_pairs", "covarying_pairs", "consensus", "structure")

    def row(cluster: AlignedCluster) -> tuple[object, ...]:
        counts = cluster.structure.count("("), len(cluster.covarying)
        own = cluster.number, len(cluster.members), cluster.support, cluster.identity, *counts, *cluster.consensus()
        return *own, *(astuple(cluster.evidence) if cluster.evidence else [None] * len(EVIDENCE_COLUMNS))

    write_table(path, header + EVIDENCE_COLUMNS, map(row, clusters))


def read_aligned_clusters(paths: Sequence[Path]) -> list[AlignedCluster]:
    """From files, or folders of them, by cluster number."""
    clusters: dict[int, AlignedCluster] = {}
    for path in paths:
        for file in sorted(path.glob(ALIGNMENT_FILES)) if path.is_dir() else [path]:
            if not HEADER.match(next(numbered_lines(file), (0, "# STOCKHOLM"))[1]):
                raise InputError(file, NOT_CLUSTERS)
            for record in parse_stockholm(file, numbered_lines(file)):
                cluster = _cluster(record)
                if clusters.setdefault(cluster.number, cluster) is not cluster:
                    raise record.error(f"{cluster.name} is repeated; give each cluster once")
    return [clusters[number] for number in sorted(clusters)]


def _cluster(record: Record) -> AlignedCluster:
    number = re.fullmatch(r"cluster_([1-9][0-9]{0,8})", record.id or "")
    shares = [record.features.get(tag, [""])[0] for tag in (IDENTITY, SUPPORT)]
    if not (number and record.rows and all(re.fullmatch(r"0(\.[0-9]+)?|1(\.0+)?", share) for share in shares)):
        raise record.error(NOT_CLUSTERS)
    rows = [row.tobytes().decode() for row in record.letters()]
    try:
        structure, covarying = (read_structure(record, tag, len(rows[0])) for tag in (CONSENSUS, COVARYING_COLUMNS))
    except ValueError as error:
        raise record.error(f"{error}; run ncclust refine again") from error
    renamed = dict(line.partition(" ")[::2] for line in record.features.get(RENAMED, []))
    members, parts, lengths = _parts(record, [renamed.get(name, name) for name in record.names], rows)
    pairs = [(left, right) for left, right in pairs_of(covarying).tolist()]
    return AlignedCluster(
        int(number[1]),
        members,
        rows,
        structure,
        pairs,
        float(shares[0]),
        float(shares[1]),
        parts=parts,
        lengths=lengths,
        evidence=_evidence(record) if EVIDENCE in record.features else None,
    )


def _evidence(record: Record) -> ClusterEvidence:
    if not (found := _EVIDENCE.fullmatch(record.feature(EVIDENCE))):
        raise record.error(f"{EVIDENCE} is damaged; run ncclust refine again")
    rank, score, fdr, power, covariation, repeat, kink_turn = found.groups()
    rate = float(fdr) if fdr else None
    return ClusterEvidence(int(rank), float(score), rate, float(power), covariation, repeat, float(kink_turn))


def _parts(record: Record, names: list[str], rows: list[str]) -> tuple[list[str], list[tuple[int, int]], list[int]]:
    """Ids, parts and whole lengths. An id may itself end in /START-END, so the lengths tell parts from wholes."""
    residues = [len(row) - row.count("-") for row in rows]
    listed = " ".join(record.features.get(LENGTHS, [])).split() or list(map(str, residues))
    if len(listed) != len(rows) or not all(re.fullmatch("[0-9]{1,9}", length) for length in listed):
        raise record.error(f"{LENGTHS} does not match the rows; run ncclust refine again")
    members, parts, lengths = [], [], list(map(int, listed))
    for name, count, length in zip(names, residues, lengths, strict=True):
        named = re.fullmatch(r"(.+)/([1-9][0-9]{0,8})-[0-9]+", name) if count < length else None
        start = int(named[2]) - 1 if named else 0
        members.append(named[1] if named else name)
        parts.append((start, start + count))
        if start + count > length or part_name(members[-1], parts[-1], length) != name:
            raise record.error(f"the row {name} does not match its name; run ncclust refine again")
    return members, parts, lengths
