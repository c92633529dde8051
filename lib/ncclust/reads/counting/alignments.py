"""A file's alignments, and the steps that give each its whole sequence and extent."""

from dataclasses import dataclass, replace

import numpy as np

from ncclust.reads.counting.tag_table import LONGEST_TAG, numbered_labels, position_sets
from ncclust.support.compiled import compiled
from ncclust.support.hashing import Numbering, hash_spans, scrambled
from ncclust.support.io.fields import gathered
from ncclust.support.vectors import distinct_count

SECONDARY, SECOND_MATE, PLACED = 1, 2, 4  # bits of a record's role. PLACED: the aligner chose among the read's hits.
UNSCORED = -(2**15)
# A site is a sequence at a position, in one sample. A second mate's is on the first mate's strand.
SITE = np.dtype(
    [
        *((name, "i4") for name in ("contig", "start")),
        ("mate", "i4"),  # where the other mate starts, or -1
        ("hits", "i4"),  # how many the aligner says it found
        ("label", "i8"),  # where the sequence starts in the text
        ("bases", "i2"),  # 0 without a sequence
        ("length", "i2"),  # on the genome; 0 for a hit that cannot be used, such as a spliced one
        ("penalty", "i2"),  # lower is better
        ("sample", "u2"),
        *((name, "u1") for name in ("minus", "clipped_5p", "clipped_3p")),
    ]
)


@dataclass
class Alignments:
    contigs: list[str]
    text: np.ndarray  # uint8
    sites: np.ndarray  # SITE
    records: np.ndarray  # RECORD

    def sequence_hashes(self, rows: slice = slice(None)) -> np.ndarray:
        """Each sample's sequences are distinct from the others'."""
        sites = self.sites[rows]
        return hash_spans(self.text, sites["label"], sites["label"] + sites["bases"]) ^ scrambled(sites["sample"])

    def moved(self, rows: np.ndarray, sites: np.ndarray, which: np.ndarray, text: np.ndarray) -> "Alignments":
        """Give the records `rows` the new sites `sites[which]`, whose labels may lie in the added text."""
        self.records["site"][rows] = len(self.sites) + which
        return replace(self, text=np.append(self.text, text), sites=np.append(self.sites, sites))


def _position_hashes(sites: np.ndarray) -> np.ndarray:
    extent = sites["length"].astype(np.int64) << 1 | sites["minus"]
    return scrambled(scrambled(sites["contig"].astype(np.int64) << 32 | sites["start"]) + extent.view(np.uint64))


def with_joined_mates(found: Alignments) -> tuple[Alignments, int]:
    """Extend first mates to their fragment's end, and leave out the second. Also, how many of those had no first."""
    sites, records = found.sites, found.records
    is_second = records["role"] & SECOND_MATE > 0
    firsts, seconds = np.flatnonzero(~is_second & (sites["mate"] >= 0)[records["site"]]), records[is_second]

    def pair_keys(mates: np.ndarray, first: str, second: str) -> np.ndarray:
        starts = scrambled(sites[first].astype(np.int64) << 32 | sites[second])
        return mates["name"] ^ (starts ^ scrambled(2 * sites["contig"] + sites["minus"]))[mates["site"]]

    pairs = Numbering()
    second_sites = seconds["site"][pairs.add(pair_keys(seconds, "mate", "start"))[1]]
    pair = pairs.find(pair_keys(records[firsts], "start", "mate"))
    firsts, pair = firsts[pair >= 0], pair[pair >= 0]
    which, rows = Numbering().add(scrambled(records["site"][firsts].astype(np.int64) << 32 | second_sites[pair]))
    one, two = sites[records["site"][firsts[rows]]], sites[second_sites[pair[rows]]]

    shift = two["start"].astype(np.int64) - one["start"]
    added = np.maximum(np.where(one["minus"], -shift, shift + two["length"] - one["length"]), 0)
    is_usable = (one["length"] > 0) & (two["length"] > 0) & (one["length"] + added <= LONGEST_TAG)
    added *= is_usable
    is_extended = (added > 0) & (one["bases"] > 0)
    wanted = is_extended * (added + two["clipped_3p"])
    known, end, gap = np.minimum(wanted, two["bases"]), two["label"] + two["bases"], np.full(len(one), len(found.text))
    starts = one["label"], gap, end - known
    ends = one["label"] + one["bases"] - is_extended * one["clipped_3p"], gap + wanted - known, end
    text = np.append(found.text, np.full(2 * LONGEST_TAG, ord("N"), np.uint8))
    labels = gathered(text, np.column_stack(starts).ravel(), np.column_stack(ends).ravel())
    one["label"], one["bases"] = len(found.text) + labels.offsets[:-1:3], np.diff(labels.offsets[::3])
    one["start"], one["length"] = one["start"] - added * one["minus"], (one["length"] + added) * is_usable
    one["penalty"] = np.clip(one["penalty"].astype(np.int64) + two["penalty"], UNSCORED, -UNSCORED - 1)
    found = found.moved(firsts, one, which, labels.values)
    return replace(found, records=records[~is_second]), len(seconds) - distinct_count(pair)


def with_primary_sequences(found: Alignments) -> Alignments:
    """Give a record without a sequence that of its read. Reads that have none are told apart by their positions."""
    records, hashes = found.records, found.sequence_hashes()
    is_blank = (found.sites["bases"] == 0)[records["site"]]
    names, sites = Numbering(), found.sites[records["site"][is_blank]]
    read, _ = names.add(records["name"][is_blank])
    owner = names.find(records["name"][~is_blank])
    owner, primaries = owner[owner >= 0], records["site"][~is_blank][owner >= 0]
    # Should one name have several sequences, the greatest hash settles it in any order of records.
    greatest, primary = np.zeros(names.count, np.uint64), np.full(names.count, -1)
    np.maximum.at(greatest, owner, hashes[primaries])
    is_chosen = hashes[primaries] == greatest[owner]
    primary[owner[is_chosen]] = primaries[is_chosen]
    for field in ("label", "bases"):
        sites[field] = found.sites[field][primary[read]]
    lacks = primary[read] < 0
    text, starts, ends = numbered_labels(position_sets(read, _position_hashes(sites))[lacks])
    sites["label"][lacks], sites["bases"][lacks] = len(found.text) + starts, ends - starts
    return found.moved(is_blank, sites, np.arange(len(sites)), text)


def with_distinct_sites(found: Alignments) -> Alignments:
    """Merge the sites that the steps above made equal, and leave out those that have no record any more."""
    number = np.zeros(len(found.sites), np.int32)
    number[found.records["site"]] = 1
    used = np.flatnonzero(number)
    found = replace(found, sites=found.sites[used])
    keys = found.sequence_hashes() + _position_hashes(found.sites)
    number[used], firsts = Numbering().add(keys)
    found.records["site"], sites = number[found.records["site"]], found.sites[firsts]
    merge_sites(found.sites, number[used], sites)
    return replace(found, sites=sites)


@compiled(_nrt=False)
def merge_sites(sites: np.ndarray, number: np.ndarray, merged: np.ndarray) -> None:
    for row in range(len(sites)):
        site = merged[number[row]]
        site.hits, site.penalty = max(site.hits, sites[row].hits), min(site.penalty, sites[row].penalty)
