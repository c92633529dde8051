"""Copies of read profiles as other libraries would show them, so that a model learns the RNA and not the library."""

from dataclasses import replace

import numpy as np

from ncclust.profiles.piles import Piles, piled

FEWEST_READS = 50
LOCUS_GAP = 40
SINGLE = 0.2


def varied(piles: Piles, random: np.random.Generator) -> Piles:
    """One copy of each locus, under its own draw of protocol, depth and mapping."""
    for change in (_biased, _size_selected, _thinned, _untrimmed, _cut_short, _remapped, _one_piece):
        piles = change(piles, random)
    return piles


def _sometimes(piles: Piles, random: np.random.Generator, chance: float, values: np.ndarray | int) -> np.ndarray:
    """For each row, its locus's value in that share of the loci, and 0 in the others."""
    return piles.loci.spread(values * (random.random(len(piles)) < chance))


def _kept(piles: Piles, rows: np.ndarray) -> Piles:
    """Those rows, or all of a locus that would lose them all."""
    rows = rows | ~piles.loci.spread(piles.loci.max(rows))
    return piled(*(values[rows] for values in (piles.loci.owner, piles.start, piles.end, piles.reads, piles.mappings)))


def _biased(piles: Piles, random: np.random.Generator) -> Piles:
    """Ligases favour some ends, and tissues some fragments."""
    loci = piles.loci
    noise = random.normal(size=(3, len(piles), 32))
    ends = noise[0, loci.owner, piles.start % 32] + noise[1, loci.owner, piles.end % 32]
    region = noise[2, loci.owner, (piles.start + piles.end) // 60 % 32]
    strength = loci.spread(random.random(len(piles)))
    reads = piles.reads ** loci.spread(random.uniform(0.8, 1.15, len(piles))) * np.exp(strength * (ends + 2 * region))
    return replace(piles, reads=loci.shares(reads) * loci.spread(loci.sum(piles.reads)))


def _size_selected(piles: Piles, random: np.random.Generator) -> Piles:
    """A gel cut lets few reads above or below some length through."""
    length, count = piles.end - piles.start, len(piles)
    above = _sometimes(piles, random, 0.35, 1) * np.maximum(
        length - piles.loci.spread(random.integers(22, 34, count)), 0
    )
    below = _sometimes(piles, random, 0.35, 1) * np.maximum(
        piles.loci.spread(random.integers(17, 23, count)) - length, 0
    )
    tilt = _sometimes(piles, random, 0.5, random.normal(0, 0.2, count)) * np.minimum(length, 45)
    reads = piles.reads * np.exp(tilt - 0.7 * np.minimum(above + below, 20))
    return replace(piles, reads=piles.loci.shares(reads) * piles.loci.spread(piles.loci.sum(piles.reads)))


def _thinned(piles: Piles, random: np.random.Generator) -> Piles:
    """Any depth down to the least that makes a locus; and some studies publish no rare tags."""
    loci = piles.loci
    depth = np.maximum(loci.sum(piles.reads), FEWEST_READS)
    wanted = FEWEST_READS * (depth / FEWEST_READS) ** np.minimum(random.uniform(0, 1.25, len(piles)), 1)
    counts = random.poisson(np.minimum(loci.shares(piles.reads) * loci.spread(wanted) * piles.mappings, 1e12))
    floor = _sometimes(piles, random, 0.3, random.integers(2, 11, len(piles)))
    return _kept(replace(piles, reads=counts / piles.mappings), counts >= np.maximum(floor, 1))


def _untrimmed(piles: Piles, random: np.random.Generator) -> Piles:
    """Adapter bases left on the 3' ends: the same number on every read, or 1 to 3 by chance."""
    kind = piles.loci.spread(random.random(len(piles)))
    fixed = piles.loci.spread(random.integers(1, 4, len(piles)))
    by_row = random.integers(1, 4, len(kind))
    end = piles.end + np.select([kind < 0.1, kind < 0.17], [fixed, by_row], 0)
    frayed = np.flatnonzero(kind > 0.88)
    rows = np.concatenate([np.flatnonzero(kind <= 0.88), np.repeat(frayed, 3)])
    parts = random.multinomial(np.ceil(piles.reads * piles.mappings)[frayed].astype(np.int64), [1 / 3] * 3)
    reads, end = piles.reads[rows], end[rows]
    first = len(rows) - parts.size
    reads[first:] = parts.ravel() / piles.mappings[rows[first:]]
    end[first:] += np.tile([1, 2, 3], len(frayed))
    seen = reads > 0
    rows = rows[seen]
    return piled(piles.loci.owner[rows], piles.start[rows], end[seen], reads[seen], piles.mappings[rows])


def _cut_short(piles: Piles, random: np.random.Generator) -> Piles:
    """A sequencer with few cycles never reaches the 3' end of a long fragment."""
    cycles = _sometimes(piles, random, 0.25, random.integers(26, 37, len(piles)))
    end = np.where(cycles, np.minimum(piles.end, piles.start + cycles), piles.end)
    return piled(piles.loci.owner, piles.start, end, piles.reads, piles.mappings)


def _remapped(piles: Piles, random: np.random.Generator) -> Piles:
    """Gene families differ in size between species, and many mappers report one place a read."""
    scale = np.exp(_sometimes(piles, random, 0.6, random.normal(0, 0.8, len(piles))))
    single = _sometimes(piles, random, SINGLE, 1)
    return replace(piles, mappings=np.where(single, 1, np.maximum(np.round(piles.mappings * scale), 1)))


def _one_piece(piles: Piles, random: np.random.Generator) -> Piles:
    """A locus that lost the reads in its middle would have been called as two: keep the piece of its top read."""
    loci = piles.loci
    apart = loci.owner * (piles.end.max(initial=0) + 2 * LOCUS_GAP)
    reached = np.maximum.accumulate(piles.end + apart)
    piece = np.cumsum(np.append(0, (piles.start + apart)[1:] - reached[:-1] > LOCUS_GAP))
    return _kept(piles, piece == loci.spread(piece[loci.argmax(piles.reads)]))
