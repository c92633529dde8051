"""Sorting tags, and pooling those of several samples."""

import numpy as np
from scipy.sparse import csr_array

from ncclust.reads.counting.tag_table import COLUMNS, HEIGHT_DECIMALS, Tags, numbered_labels, position_sets
from ncclust.support.compiled import compiled
from ncclust.support.hashing import Numbering, int64_at, scrambled
from ncclust.support.parallel import ROWS_A_TASK, thread_map, whole_spans
from ncclust.support.ragged import offsets_of, run_starts


def joined(parts: list[Tags]) -> Tags:
    """All rows, on the union of the contigs in text order. Empties `parts`, so that no column is held twice."""
    contigs = sorted({name for part in parts for name in part.contigs})
    number, shifts = {name: index for index, name in enumerate(contigs)}, offsets_of([len(part.text) for part in parts])
    columns = {name: [getattr(part, name) for part in parts] for name in ("text", *COLUMNS)}
    columns["contig"] = [np.array([number[name] for name in part.contigs], np.int32)[part.contig] for part in parts]
    parts.clear()
    whole = {}
    for name in list(columns):
        pieces = columns.pop(name)
        for index in np.flatnonzero(shifts[:-1]) if name.startswith("label") else ():
            pieces[index] = pieces[index] + shifts[index]
        whole[name] = np.concatenate(pieces) if len(pieces) > 1 else pieces[0]
    return Tags(contigs, **whole)


def pooled(samples: list[Tags]) -> tuple[Tags, csr_array]:
    """Distinct tags by contig, strand, start and end; and their heights in each sample. Empties `samples`."""
    count, is_named = len(samples), len(samples) > 1 and not all(part.has_sequences for part in samples)
    if is_named:
        samples[:] = [pooled([samples.pop(0)])[0] for _ in range(count)]
    sample = np.repeat(np.arange(count, dtype=np.min_scalar_type(count)), [len(part) for part in samples])
    tags = _with_common_labels(joined(samples), sample) if is_named else joined(samples)
    order, is_first = _matched_by_label(tags)
    columns = {name: getattr(tags, name) for name in COLUMNS} | {"sample": sample}
    contigs, text = tags.contigs, tags.text
    del tags, sample
    thread_map(lambda name: columns.update({name: columns[name][order]}), list(columns))
    order = np.empty(0)  # frees it; the function above keeps the name from being deleted
    bounds = np.flatnonzero(np.append(is_first, True)).astype(np.min_scalar_type(-len(is_first) - 2**16))
    by_sample = csr_array((columns["height"], columns.pop("sample").astype(np.int32), bounds), (len(bounds) - 1, count))
    if not is_first.all():
        for name, merge in {"height": np.add, "reads": np.add, "mappings": np.maximum}.items():
            columns[name] = merge.reduceat(columns[name], bounds[:-1])
        for name in ("contig", "minus", "start", "end", "label_start", "label_end"):
            columns[name] = columns[name][is_first]
        by_sample.sum_duplicates()
        for heights in (columns["height"], by_sample.data):
            heights.round(HEIGHT_DECIMALS, out=heights)
    return Tags(contigs, text, **columns), by_sample


def _matched_by_label(tags: Tags) -> tuple[np.ndarray, np.ndarray]:
    """The rows in order of position and label, and for each whether it differs from the one before."""
    order, is_first = np.empty(len(tags), np.min_scalar_type(-len(tags) - 2**16)), np.ones(len(tags), np.bool_)
    bounds = np.zeros(2 * len(tags.contigs) + 2, np.int64)
    _order_by_track(tags.contig, tags.minus, bounds, order)

    def sort(tracks: tuple[int, int]) -> None:
        part = slice(*bounds[list(tracks)])
        rows, intervals = order[part], tags.interval_keys(order[part])
        by_interval = np.argsort(intervals, kind="stable")  # quick on sorted input
        rows[:] = rows[by_interval]
        _sort_ties(rows, intervals[by_interval], tags.text, tags.label_start, tags.label_end, is_first[part])

    thread_map(sort, whole_spans(bounds[:-1], ROWS_A_TASK), "sorting tags")
    return order, is_first


def _with_common_labels(tags: Tags, sample: np.ndarray) -> Tags:
    """A name such as tag_7 is another read in each file. Match tags with the same positions by their abundance."""
    label = tags.identities()
    tag, _ = Numbering().add(label ^ scrambled(tags.mappings << 16 | sample))
    is_linked = (np.bincount(tag)[tag] <= tags.mappings) & tags.are_labelled()
    linked = np.where(is_linked, tag, -1 - np.arange(len(tags)))
    _, first, tag = np.unique(linked, return_index=True, return_inverse=True)
    positions = (position_sets(tag, scrambled(tags.interval_keys())) + tags.mappings.view(np.uint64))[first]
    order = np.lexsort((label[first], -np.bincount(tag, tags.height), sample[first], positions))
    serial = np.arange(len(first))
    rank = serial - np.maximum.accumulate(serial * run_starts(positions[order], sample[first][order]))
    positions[order] ^= scrambled(rank)
    return tags.with_labels(*numbered_labels(positions[tag]))


@compiled
def _order_by_track(contig: np.ndarray, minus: np.ndarray, bounds: np.ndarray, order: np.ndarray) -> None:
    """A counting sort, which needs no memory beside its result. Each track's rows start at its bound."""
    for row in range(len(order)):
        bounds[2 * contig[row] + minus[row] + 2] += 1
    for track in range(1, len(bounds)):
        bounds[track] += bounds[track - 1]
    for row in range(len(order)):
        following = 2 * contig[row] + minus[row] + 1
        order[bounds[following]] = row
        bounds[following] += 1


@compiled(_nrt=False, forceinline=True)
def _compare(text: np.ndarray, left: int, left_end: int, right: int, right_end: int) -> int | np.int64:
    """Orders labels as `sort` orders the lines, where a bar follows each label: a prefix comes last."""
    while left + 8 <= left_end and right + 8 <= right_end and int64_at(text, left) == int64_at(text, right):
        left, right = left + 8, right + 8
    while left < left_end and right < right_end:
        if text[left] != text[right]:
            return np.int64(text[left]) - np.int64(text[right])
        left += 1
        right += 1
    return (right_end - right) - (left_end - left)


@compiled(_nrt=False)
def _sort_ties(
    order: np.ndarray,
    interval: np.ndarray,
    text: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    is_first: np.ndarray,
) -> None:
    """Shell's sort within each run of one position."""
    first = 0
    while first < len(order):
        stop = first + 1
        while stop < len(order) and interval[stop] == interval[first]:
            stop += 1
        gap = stop - first
        while gap > 1:
            gap = gap // 3 + 1 if gap > 2 else 1
            for i in range(first + gap, stop):
                row, j = order[i], i
                while j - gap >= first:
                    other = order[j - gap]
                    if _compare(text, starts[other], ends[other], starts[row], ends[row]) <= 0:
                        break
                    order[j] = other
                    j -= gap
                order[j] = row
        for i in range(first + 1, stop):
            row, other = order[i], order[i - 1]
            is_first[i] = _compare(text, starts[other], ends[other], starts[row], ends[row]) != 0
        first = stop
