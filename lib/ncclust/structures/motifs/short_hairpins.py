"""Hairpins too short to link any two sequences, found because one kind of loop has a stem more often than chance.

A key gives the closing pair and each base of the loop, exactly or as a class.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product

import numpy as np
from scipy.special import bdtrc, pdtrc

from ncclust.structures.alignment import AMBIGUOUS, BASES, CODE_OF_LETTER
from ncclust.structures.msa.aligned_cluster import Part

LOOP_LENGTHS = 3, 4, 5, 6
STEMS = 3, 4, 5, 6  # Watson-Crick pairs beyond the closing pair, in a stem that G-U pairs do not end
ARM = 10  # bases that are read on each side of the closing pair
COPY_ARM = 8  # hairpins with the same loop and so many equal bases on one side are copies, and count once
PERIODS, TANDEM = (1, 2, 3, 4), 0.7  # the share of bases that recur a period later, in a simple repeat
MOST_EVALUE = 0.01
LEAST_ENRICHMENT = 3.0  # so that at most a third of the members are there by chance
FEWEST_HAIRPINS = 8
MOST_MOTIFS = 10

PAIRS = "CG", "UA", "GC", "AU", "UG", "GU"
WATSON_CRICK, UNPAIRABLE = 4, len(PAIRS)  # the codes of Watson-Crick pairs are below the first
PAIR_CODE = np.full((AMBIGUOUS + 1,) * 2, UNPAIRABLE, np.uint8)
PAIR_CODE[*np.array([list(map(BASES.index, pair)) for pair in PAIRS]).T] = range(len(PAIRS))
BASE_CLASSES = np.array([[base in one for base in BASES] for one in (BASES, "AG", "CU", *BASES)])
PAIR_CLASSES = np.array([[pair in one for pair in PAIRS] for one in (PAIRS, "CG UA UG", "GC AU GU", *PAIRS)])
# GNRA and UNCG cap the stems of unrelated RNAs because they are stable.
COMMON_TETRALOOPS = [f"G{n}{r}A" for n in BASES for r in "AG"] + [f"U{n}CG" for n in BASES]


@dataclass(frozen=True, eq=False)
class Loops:
    """Every position where a pair could close a loop of one length, whether or not a stem follows."""

    length: int
    owners: np.ndarray
    starts: np.ndarray  # of the closing pair, in the owner
    kmers: np.ndarray  # the closing pair and the loop, as a flat index of `shape`
    room: np.ndarray  # bases on the shorter side
    pairs: np.ndarray  # beyond the closing pair
    stems: np.ndarray  # the Watson-Crick pairs among them
    is_copy: np.ndarray
    is_inmost: np.ndarray  # else the loop's own ends can pair, and any hairpin with a shorter loop would count

    @property
    def shape(self) -> tuple[int, ...]:
        return len(PAIRS), *[len(BASES)] * self.length

    @property
    def key_shape(self) -> tuple[int, ...]:
        return len(PAIR_CLASSES), *[len(BASE_CLASSES)] * self.length


@dataclass(frozen=True, eq=False)
class Enriched:
    evalue: float
    loops: Loops
    stem: int
    hairpins: np.ndarray  # indices into `loops`


def shared_hairpins(sequences: Sequence[str]) -> Iterator[dict[int, Part]]:
    """For each enriched kind of hairpin, the surest first, its part in each sequence that no earlier one took."""
    if len(sequences) < FEWEST_HAIRPINS:
        return
    spacer = "N" * (ARM + max(LOOP_LENGTHS) + 1)
    codes = CODE_OF_LETTER.take(np.frombuffer(spacer.join(["", *sequences, ""]).encode(), np.uint8))
    lengths = np.array(list(map(len, sequences)))
    offsets = np.cumsum(lengths + len(spacer)) - lengths
    chances, is_free = _pairing_chances(sequences), np.ones(len(sequences), bool)
    all_loops = [_loops(codes, offsets, lengths, length) for length in LOOP_LENGTHS]
    searches = list(product(all_loops, STEMS))
    for _ in range(MOST_MOTIFS):
        found = [one for loops, stem in searches if (one := _best_key(loops, stem, chances, is_free))]
        if not found:
            return
        best = min(found, key=lambda one: one.evalue)
        parts = _parts(best, lengths)
        is_free[list(parts)] = False
        yield parts
        # A search that failed is tried again once a rival with its loop length is gone.
        searches = [(one.loops, one.stem) for one in found if one.loops is not best.loops]
        searches += product([best.loops], STEMS)


def _pairing_chances(sequences: Sequence[str]) -> np.ndarray:
    """By each sequence's own composition, the chance that a stem gains another Watson-Crick pair before it ends."""
    counts = np.array([[sequence.count(base) for base in BASES] for sequence in sequences]) + 1
    a, c, g, u = counts.T / counts.sum(axis=1)
    return 2 * (a * u + c * g) / (1 - 2 * g * u)


def _loops(codes: np.ndarray, offsets: np.ndarray, lengths: np.ndarray, length: int) -> Loops:
    """`codes` has the sequences at `offsets`, with enough ambiguous bases around each."""
    lefts = np.flatnonzero(_pair_codes(codes[: -length - 1], codes[length + 1 :]) != UNPAIRABLE)
    sites = np.array([codes[step:].take(lefts - ARM) for step in range(length + 2 + 2 * ARM)])  # a column for each
    is_kept = _is_telling(sites)
    lefts, sites = lefts[is_kept], sites.compress(is_kept, axis=1)
    left, right = sites[ARM::-1], sites[-ARM - 1 :]  # from the closing pair outwards
    closing, *outer = _pair_codes(left, right)
    in_stem, pairs, stems = np.ones(len(lefts), bool), np.zeros(len(lefts), np.int8), np.zeros(len(lefts), np.int8)
    for pair in outer:
        in_stem &= pair != UNPAIRABLE
        pairs += in_stem
        stems += in_stem & (pair < WATSON_CRICK)
    kmers = _number([closing, *sites[ARM + 1 : -ARM - 1]], len(BASES))
    hairpins = np.flatnonzero(stems >= min(STEMS))
    hairpins, is_copy = hairpins[np.argsort(-stems[hairpins], kind="stable")], np.zeros(len(lefts), bool)
    for arm in left, right:
        texts = _number([kmers[hairpins], *arm[1 : COPY_ARM + 1, hairpins]], AMBIGUOUS + 1)
        is_copy[np.delete(hairpins, np.unique(texts, return_index=True)[1])] = True
    owners = np.searchsorted(offsets, lefts, "right") - 1
    starts = lefts - offsets[owners]
    room = np.minimum(starts, lengths[owners] - starts - length - 2)
    is_inmost = (_pair_codes(sites[ARM + 1], sites[-ARM - 2]) == UNPAIRABLE) | (length - 2 not in LOOP_LENGTHS)
    return Loops(length, owners, starts, kmers, room, pairs, stems, is_copy, is_inmost)


def _pair_codes(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return PAIR_CODE.take(left * len(PAIR_CODE) + right)


def _number(digits: Iterable[np.ndarray], base: int) -> np.ndarray:
    return reduce(lambda number, digit: number * base + digit, digits, np.zeros(1, np.int64))


def _is_telling(sites: np.ndarray) -> np.ndarray:
    """Not a loop around a common tetraloop, nor a simple repeat, which pairs with itself."""
    loops, middle = sites[ARM + 1 : -ARM - 1], sites[ARM // 2 : -ARM // 2]
    is_kept, margin = loops.max(axis=0) < AMBIGUOUS, (len(loops) - 4) // 2
    if len(loops) % 2 == 0:
        common = np.array([list(map(BASES.index, loop)) for loop in COMMON_TETRALOOPS]).T
        is_kept &= ~np.isin(_number(loops[margin : margin + 4], len(BASES)), _number(common, len(BASES)))
    for period in PERIODS:
        is_kept &= (middle[period:] == middle[:-period]).sum(axis=0, dtype=np.uint8) < TANDEM * (len(middle) - period)
    return is_kept


def _by_key(loops: Loops, is_counted: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The keys that match FEWEST_HAIRPINS, as flat indices of `key_shape`, and their summed counts and chances."""
    size = math.prod(loops.shape)
    sums = np.array([[np.bincount(loops.kmers[is_counted], None, size)], [np.bincount(loops.kmers, chances, size)]])
    keys = np.zeros(1, np.int64)
    for classes in (PAIR_CLASSES, *[BASE_CLASSES] * loops.length):
        keys = np.add.outer(keys * len(classes), np.arange(len(classes))).ravel()
        sums = (classes.astype(float) @ sums.reshape(2, sums.shape[1], classes.shape[1], -1)).reshape(2, len(keys), -1)
        is_common = sums[0].sum(axis=1) >= FEWEST_HAIRPINS
        keys, sums = keys[is_common], sums.compress(is_common, axis=1)
    return keys, sums[0, :, 0].astype(np.int64), sums[1, :, 0]


def _best_key(loops: Loops, stem: int, chances: np.ndarray, is_free: np.ndarray) -> Enriched | None:
    """A key must beat both the composition and other loops, since real RNA has more hairpins of every kind."""
    is_hairpin = loops.stems >= stem
    is_hairpin[is_hairpin] = is_free[loops.owners[is_hairpin]]
    is_counted = is_hairpin & loops.is_inmost & ~loops.is_copy
    if is_counted.sum() < FEWEST_HAIRPINS:
        return None
    expected = (is_free * chances**stem).take(loops.owners) * (loops.is_inmost & (loops.room >= stem))
    keys, counts, means = _by_key(loops, is_counted, expected)
    any_loop = np.searchsorted(keys, keys - keys % math.prod(loops.key_shape[1:]))  # with the same closing pairs
    totals, shares = counts[any_loop], np.minimum(means / means[any_loop], 1)
    is_rich = counts >= LEAST_ENRICHMENT * means
    is_rich &= counts * (1 - shares) >= LEAST_ENRICHMENT * shares * (totals - counts)
    keys, counts, means, totals, shares = (one[is_rich] for one in (keys, counts, means, totals, shares))
    p_values = np.maximum(pdtrc(counts - 1, means), bdtrc(counts - 1, totals, shares))
    evalues = p_values * math.prod(loops.key_shape) * len(LOOP_LENGTHS) * len(STEMS)
    if evalues.min(initial=np.inf) > MOST_EVALUE:
        return None
    best = np.lexsort((-counts, evalues))[0]
    pair, *bases = np.unravel_index(keys[best], loops.key_shape)
    matches = np.zeros(loops.shape, bool)
    matches[np.ix_(PAIR_CLASSES[pair], *BASE_CLASSES[bases])] = True
    return Enriched(evalues[best], loops, stem, np.flatnonzero(is_hairpin & matches.ravel()[loops.kmers]))


def _parts(found: Enriched, lengths: np.ndarray) -> dict[int, Part]:
    """Each owner's best hairpin, cut to the typical length of the stem."""
    loops = found.loops
    hairpins = found.hairpins[np.argsort(loops.stems[found.hairpins], kind="stable")]
    owners, starts, arm = loops.owners[hairpins], loops.starts[hairpins], int(np.median(loops.pairs[hairpins]))
    first, last = np.maximum(starts - arm, 0), np.minimum(starts + loops.length + 2 + arm, lengths[owners])
    return dict(zip(owners.tolist(), zip(first.tolist(), last.tolist(), strict=True), strict=True))
