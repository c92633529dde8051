"""Copies of read profiles as other libraries would show them, so that a model learns the RNA and not the library."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ncclust.profiles.blocks import BlockSettings
from ncclust.profiles.piles import Piles, piled

FEWEST_READS, LOCUS_GAP = BlockSettings.min_cluster_height, BlockSettings.distance


def varied(piles: Piles, random: Generator) -> Piles:
    """One copy of each locus, under its own draw of protocol, depth and mapping."""
    for change in (_biased, _size_selected, _thinned, _with_strays, _untrimmed, _cut_short, _remapped, _one_piece):
        piles = change(piles, random)
    return piles


def twins(piles: Piles, random: Generator) -> tuple[Piles, Piles]:
    """Two copies of each locus under one protocol, which differ as two like genes of one library do."""
    shared = _cut_short(_size_selected(piles, random), random)
    first, second = (_one_piece(_thinned(_biased(shared, random), random), random) for _ in range(2))
    return first, second


def highest_rows(piles: Piles, count: int) -> Piles:
    """At most `count` rows of each locus, so that many copies of an rRNA stay cheap."""
    by_height = np.lexsort((-piles.reads, piles.loci.owner))
    rank = np.arange(len(by_height)) - piles.loci.spread(piles.loci.offsets[:-1])
    return _rebuilt(piles, by_height[rank < count])


def _sometimes(piles: Piles, random: Generator, chance: float, values: np.ndarray | int) -> np.ndarray:
    """For each row, its locus's value in that share of the loci, and 0 in the others."""
    return piles.loci.spread(values * (random.random(len(piles)) < chance))


def _rebuilt(piles: Piles, rows: np.ndarray, **columns: np.ndarray) -> Piles:
    """From these rows, with some of their columns replaced."""
    own = {name: getattr(piles, name)[rows] for name in ("start", "end", "reads", "mappings")}
    return piled(piles.loci.owner[rows], **(own | columns))


def _kept(piles: Piles, rows: np.ndarray) -> Piles:
    """Those rows; a locus that would lose them all keeps its highest."""
    rows[piles.loci.argmax(piles.reads)] = True
    return _rebuilt(piles, rows)


def _reweighted(piles: Piles, reads: np.ndarray) -> Piles:
    return replace(piles, reads=piles.loci.shares(reads) * piles.loci.spread(piles.loci.sum(piles.reads)))


def _biased(piles: Piles, random: Generator) -> Piles:
    """Ligases favour some ends, and tissues some fragments."""
    loci = piles.loci
    noise = random.normal(size=(3, len(piles), 32))
    ends = noise[0, loci.owner, piles.start % 32] + noise[1, loci.owner, piles.end % 32]
    region = noise[2, loci.owner, (piles.start + piles.end) // 60 % 32]
    strength, contrast = loci.spread(random.random(len(piles))), loci.spread(random.uniform(0.8, 1.15, len(piles)))
    return _reweighted(piles, piles.reads**contrast * np.exp(strength * (ends + 2 * region)))


def _size_selected(piles: Piles, random: Generator) -> Piles:
    """A protocol favours short or long reads, and a gel cut lets few above or below some length through."""
    length, count = piles.end - piles.start, len(piles)
    longest = _sometimes(piles, random, 0.35, random.integers(22, 34, count))
    shortest = _sometimes(piles, random, 0.35, random.integers(17, 23, count))
    beyond = (longest > 0) * np.maximum(length - longest, 0) + np.maximum(shortest - length, 0)
    tilt = _sometimes(piles, random, 0.5, random.normal(0, 0.2, count)) * np.minimum(length, 45)
    return _reweighted(piles, piles.reads * np.exp(tilt - 0.7 * np.minimum(beyond, 20)))


def _thinned(piles: Piles, random: Generator) -> Piles:
    """Any depth down to the least that makes a locus; and some studies publish no rare tags."""
    loci = piles.loci
    depth = np.maximum(loci.sum(piles.reads), FEWEST_READS)
    wanted = FEWEST_READS * (depth / FEWEST_READS) ** np.minimum(random.uniform(0, 1.25, len(piles)), 1)
    counts = random.poisson(np.minimum(loci.shares(piles.reads) * loci.spread(wanted) * piles.mappings, 1e12))
    floor = _sometimes(piles, random, 0.3, random.integers(2, 11, len(piles)))
    return _kept(replace(piles, reads=counts / piles.mappings), counts >= np.maximum(floor, 1))


def _with_strays(piles: Piles, random: Generator) -> Piles:
    """On a genome, single reads of the precursor or the host gene lie in and around a locus."""
    loci, size = piles.loci, len(piles.reads)
    strays = np.repeat(np.arange(len(piles)), random.integers(1, 9, len(piles)) * (random.random(len(piles)) < 0.08))
    start = random.integers(-LOCUS_GAP, loci.max(piles.end)[strays] + LOCUS_GAP // 2)
    return _rebuilt(
        piles,
        np.append(np.arange(size), loci.offsets[strays]),
        start=np.append(piles.start, start),
        end=np.append(piles.end, start + random.integers(17, 31, len(strays))),
        reads=np.append(piles.reads, 1 / piles.mappings[loci.offsets[strays]]),
    )


def _untrimmed(piles: Piles, random: Generator) -> Piles:
    """One to three adapter bases left on the 3' ends: the same for a whole locus, for a tag, or read by read."""
    size, way = len(piles.reads), _sometimes(piles, random, 0.2, random.integers(1, 4, len(piles)))
    for_locus, for_tag = piles.loci.spread(random.integers(1, 4, len(piles))), random.integers(1, 4, size)
    reads = np.zeros((size, 4))
    reads[np.arange(size), np.choose(way, [0, for_locus, for_tag, 0])] = piles.reads
    frayed = way == 3
    counts = np.ceil(piles.reads * piles.mappings)[frayed].astype(np.int64)
    reads[frayed] = random.multinomial(counts, [0, 1 / 3, 1 / 3, 1 / 3]) / piles.mappings[frayed, None]
    rows, added = np.nonzero(reads)
    return _rebuilt(piles, rows, end=piles.end[rows] + added, reads=reads[rows, added])


def _cut_short(piles: Piles, random: Generator) -> Piles:
    """A sequencer with few cycles never reaches the 3' end of a long fragment."""
    cycles = _sometimes(piles, random, 0.25, random.integers(26, 37, len(piles)))
    end = np.where(cycles, np.minimum(piles.end, piles.start + cycles), piles.end)
    return _rebuilt(piles, np.arange(len(end)), end=end)


def _remapped(piles: Piles, random: Generator) -> Piles:
    """Gene families differ in size between species, and some mappers report one place a read."""
    scale = np.exp(_sometimes(piles, random, 0.4, random.normal(0, 0.6, len(piles))))
    single = _sometimes(piles, random, 0.08, 1)
    return replace(piles, mappings=np.where(single, 1, np.maximum(np.round(piles.mappings * scale), 1)))


def _one_piece(piles: Piles, random: Generator) -> Piles:
    """A locus that lost the reads in its middle would have been called as two: keep the piece of its top read."""
    loci = piles.loci
    apart = loci.owner * (piles.end.max(initial=0) + 2 * LOCUS_GAP)
    reached = np.maximum.accumulate(piles.end + apart)
    piece = np.cumsum(np.append(0, (piles.start + apart)[1:] - reached[:-1] > LOCUS_GAP))
    return _kept(piles, piece == loci.spread(piece[loci.argmax(piles.reads)]))
