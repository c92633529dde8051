"""Each cluster's members, aligned together with their orthologs."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from ncclust.structures.alignment import GAP_LETTER, Alignment
from ncclust.structures.folding.folded import Folded, dot_bracket, pairs_of
from ncclust.structures.folding.folded_file import CONSENSUS
from ncclust.structures.io.stockholm import format_stockholm
from ncclust.structures.msa.aligned_cluster import AlignedCluster


def has_orthologs(folded: Iterable[Folded]) -> bool:
    return any(len(item.alignment.rows) > 1 for item in folded)


def write_ortholog_alignments(folder: Path, aligned: Iterable[AlignedCluster], folded: Iterable[Folded]) -> None:
    items = {item.alignment.id: item.alignment for item in folded}
    for cluster in aligned:
        alignment, structure = with_orthologs(cluster, items)
        text = format_stockholm(alignment, (), [(CONSENSUS, structure)])
        (folder / f"{cluster.name}.sto").write_text(text, encoding="utf-8")


def with_orthologs(cluster: AlignedCluster, items: Mapping[str, Alignment]) -> tuple[Alignment, str]:
    """Each member, followed by its orthologs as MEMBER|NAME; and the consensus structure. Their insertions are kept."""
    room, placements = np.zeros(len(cluster.structure), np.int64), []
    for name, row, part in zip(cluster.members, cluster.rows, cluster.parts, strict=True):
        residues = items[name].residue_columns
        first, stop = residues[part[0]], residues[part[1] - 1] + 1
        # A column of the item follows the residue before it, by an offset.
        before = np.searchsorted(residues, np.arange(first, stop), "right") - 1
        anchors = np.flatnonzero(np.frombuffer(row.encode(), np.uint8) != GAP_LETTER)[before - part[0]]
        offsets = np.arange(first, stop) - residues[before]
        np.maximum.at(room, anchors, offsets)
        placements.append((items[name].rows[:, first:stop], anchors, offsets))
    columns, width = np.arange(len(room)) + room.cumsum() - room, len(room) + int(room.sum())
    names, blocks = [], []
    for name, member, (rows, anchors, offsets) in zip(cluster.members, cluster.row_names, placements, strict=True):
        present = np.flatnonzero((rows != GAP_LETTER).any(axis=1))
        names += [member, *(f"{member}|{items[name].names[row]}" for row in present[1:])]
        blocks.append(np.full((len(present), width), GAP_LETTER, np.uint8))
        blocks[-1][:, columns[anchors] + offsets] = rows[present]
    structure = dot_bracket(columns[pairs_of(cluster.structure)], width)
    return Alignment(cluster.name, tuple(names), np.vstack(blocks)), structure
