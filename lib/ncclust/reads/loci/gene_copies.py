"""Gene copies: loci that share their multi-mapped reads, and so are one observation and not a family."""

import numpy as np
from scipy.sparse import coo_array

from ncclust.reads.counting.tag_table import Tags
from ncclust.reads.loci.block_groups import BlockGroups
from ncclust.support.hashing import Numbering, scrambled
from ncclust.support.ragged import ranges

UNKNOWN = "unknown"
SHARED = 0.5
LEAST_SHARE_TO_CHECK = 0.05


def copy_columns(groups: BlockGroups) -> dict[str, list]:
    """`copies` and `copy_group` of the table of loci."""
    tags, copies = groups.tags, copy_groups(groups)
    first_copy, sizes = np.unique(copies, return_index=True, return_counts=True)[1:]
    # A read's other hits cannot be followed if it has no label, or if the aligner put it at one of them.
    is_unlabelled, is_multiple = ~tags.are_labelled(), tags.mappings > 1
    is_hidden = is_multiple & (is_unlabelled | (tags.height * tags.mappings > 1.01 * tags.reads))
    if not is_multiple.any():
        is_hidden = ~tags.are_comparable()
    is_unknown = np.bincount(groups.group_of_tags(), tags.height * is_hidden, len(groups)) >= SHARED * groups.heights()
    counts = zip(sizes[copies].tolist(), is_unknown.tolist(), strict=True)
    return {
        "copies": [UNKNOWN if unknown and size == 1 else size for size, unknown in counts],
        "copy_group": [groups.ids[first] for first in first_copy[copies]],
    }


def copy_groups(groups: BlockGroups) -> np.ndarray:
    return copies_among(groups.tags, groups.group_of_tags(), groups.heights())


def copies_among(tags: Tags, locus_of_tags: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Each locus's copy group, from 0. A locus joins any other that shares half of its reads or more.

    A repeat may have thousands of copies, so a locus is compared only with the highest loci of its own tags.
    """
    from scipy.sparse.csgraph import connected_components  # slow to import, and most stages do without

    order = np.argsort(locus_of_tags[tags.recurring[0]], kind="stable")
    rows, tag = (column[order] for column in tags.recurring)
    locus = locus_of_tags[rows]
    share, by_height = tags.height[rows] / np.maximum(heights[locus], 1e-9), np.argsort(heights, kind="stable")
    highest = np.zeros(len(rows), np.int64)
    np.maximum.at(highest, tag, np.argsort(by_height)[locus])
    pairs = coo_array((share, (locus, by_height[highest[tag]])), shape=(len(heights), len(heights))).tocsr().tocoo()
    one, other = (side[(pairs.data >= LEAST_SHARE_TO_CHECK) & (pairs.row != pairs.col)] for side in pairs.coords)

    first, stop = np.searchsorted(locus, one), np.searchsorted(locus, one, side="right")
    rows, pair = ranges(first, stop), np.repeat(np.arange(len(one)), stop - first)
    held, theirs = Numbering(), np.isin(locus, other, kind="table")
    held.add(scrambled(locus[theirs] << 32 | tag[theirs]))
    is_shared = held.find(scrambled(other[pair].astype(np.int64) << 32 | tag[rows])) >= 0
    are_copies = np.bincount(pair, share[rows] * is_shared, len(one)) >= SHARED
    links = coo_array((np.ones(are_copies.sum()), (one[are_copies], other[are_copies])), shape=pairs.shape)
    return connected_components(links, directed=False)[1]
