"""How well a locus's reads support it: how many map only there, how many match the genome, and in how many samples."""

import numpy as np
from scipy.sparse import csr_array

from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.reads.loci.dominant_reads import Stretch
from ncclust.support.compiled import compiled
from ncclust.support.ragged import offsets_of

UNKNOWN_BASE = ord("N")


def unique_shares(groups: BlockGroups) -> list[float | None]:
    """None where the input tells neither the reads' sequences nor their mappings."""
    is_unique = groups.tags.mappings <= 1
    return _shares(groups, is_unique, np.full(len(is_unique), not is_unique.all() or groups.tags.has_sequences))


def perfect_shares(groups: BlockGroups, stretches: list[Stretch | None]) -> list[float | None]:
    """Reads that equal the genome from end to end, so without a tail. None where reads or genome have no sequence."""
    tags, owner = groups.tags, groups.group_of_tags()
    if not tags.has_sequences:
        return [None] * len(groups)
    sequences = [stretch.sequence if stretch else "" for stretch in stretches]
    bounds, bases = offsets_of([len(text) for text in sequences]), np.frombuffer("".join(sequences).encode(), np.uint8)
    leads = np.array([stretch.lead if stretch else 0 for stretch in stretches], np.int64)
    start, end = np.array([locus[1:3] for locus in groups.intervals], np.int64).reshape(-1, 2).T
    first = (bounds[:-1] + leads)[owner] + np.where(tags.minus, end[owner] - tags.end, tags.start - start[owner])
    lengths = tags.label_end - tags.label_start
    is_inside = (first >= bounds[owner]) & (first + lengths <= bounds[owner + 1])
    is_equal = is_inside & (lengths == tags.end - tags.start)
    _compare(tags.text, tags.label_start, bases, first, lengths, is_equal)
    return _shares(groups, is_equal, (lengths > 1) & (np.diff(bounds) > 0)[owner])


@compiled
def _compare(
    text: np.ndarray, starts: np.ndarray, bases: np.ndarray, first: np.ndarray, lengths: np.ndarray, equal: np.ndarray
) -> None:
    for row in range(len(starts)):
        step = 0
        while equal[row] and step < lengths[row]:
            base = text[starts[row] + step]
            equal[row] = (base == bases[first[row] + step]) | (base == UNKNOWN_BASE)
            step += 1


def _shares(groups: BlockGroups, passes: np.ndarray, is_judged: np.ndarray) -> list[float | None]:
    owner, height = groups.group_of_tags(), groups.tags.height * is_judged
    part, whole = (np.bincount(owner, weights, len(groups)).tolist() for weights in (height * passes, height))
    return [round(reads / total, 3) if total else None for reads, total in zip(part, whole, strict=True)]


def supporting_samples(groups: BlockGroups, heights: csr_array) -> dict[str, list[int]]:
    """With several samples, a column of how many have a count above 0 in `counts.tsv`."""
    return {"samples": (np.rint(groups.totals(heights)) > 0).sum(axis=1).tolist()} if heights.shape[1] > 1 else {}
