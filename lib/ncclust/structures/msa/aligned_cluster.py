"""A cluster of structured RNAs, with its alignment and consensus structure."""

from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

from ncclust.structures.alignment import BASES, GAP, Alignment
from ncclust.structures.folding.consensus import CANONICAL_PAIRS
from ncclust.structures.folding.folded import pairs_of

Part = tuple[int, int]  # of a sequence of interest, 0-based and half-open

MOST_FDR = 0.05
CD_BOX_BITS = 16


@dataclass(frozen=True)
class ClusterEvidence:
    SUPPORTED: ClassVar[str] = "supported"
    UNTESTED: ClassVar[str] = "not tested"

    rank: int  # 1 is the most promising
    score: float  # the structure score of the cluster's alignment, in bits
    fdr: float | None  # among the clusters of the run; short hairpins have none
    power: float  # the share of the pairs that would be seen to covary, if they are real
    covariation: str  # SUPPORTED by two pairs or more, "one pair", "none", "no power" or UNTESTED
    repeat: str  # the kind of repeat that the members mostly are, or nothing
    kink_turn: float  # bits for the boxes of a C/D box RNA

    @property
    def cd_boxes(self) -> bool:
        """They earn a high score with few base pairs."""
        return self.kink_turn >= CD_BOX_BITS

    @property
    def is_short_hairpin(self) -> bool:
        return self.covariation == self.UNTESTED

    @property
    def is_structured(self) -> bool:
        return self.fdr is not None and self.fdr <= MOST_FDR and not self.repeat


@dataclass(frozen=True)
class AlignedCluster:
    number: int
    members: list[str]  # ids, in the order of the rows; a long item may hold the motif more than once
    rows: list[str]  # each member's part in the motif, aligned: upper case RNA, with "-" for gaps
    structure: str  # the consensus, in dot-bracket, a symbol a column
    covarying: list[tuple[int, int]]  # pairs of the consensus that covary significantly; columns count from 0
    identity: float  # mean over the pairs of rows, from 0 to 1
    support: float  # mean confidence of the members, from 0 to 1
    model: str | None = None  # a covariance model in Infernal's format
    # Where each row lies in its sequence of interest, and that sequence's length.
    parts: list[Part] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    orthologs: Alignment | None = None  # a sample of the members and their orthologs, in the same columns
    evidence: ClusterEvidence | None = None  # which files of version 1.0 lack

    def __post_init__(self) -> None:
        # Rows without parts are whole sequences.
        if not self.parts:
            self.lengths.extend(len(row) - row.count("-") for row in self.rows)
            self.parts.extend((0, length) for length in self.lengths)

    @property
    def row_names(self) -> list[str]:
        return list(map(part_name, self.members, self.parts, self.lengths))

    @property
    def name(self) -> str:
        return f"cluster_{self.number}"

    def consensus(self) -> tuple[str, str]:
        """Its sequence and structure."""
        found = consensus_of(Alignment.of(self.name, self.members, self.rows).codes, self.structure)
        return found.sequence, found.structure


class Consensus(NamedTuple):
    is_kept: np.ndarray  # of each column of the alignment; the other fields have only the kept ones
    sequence: str
    structure: str
    shares: np.ndarray  # of the rows that have the consensus base


def consensus_of(codes: np.ndarray, structure: str) -> Consensus:
    """The commonest base of each column that is paired or at least half full. Two paired columns take their
    commonest canonical pair, since their commonest bases may be of different rows and unable to pair."""
    shares = (codes[:, :, None] == np.arange(len(BASES))).mean(axis=0)
    bases, pairs, kinds = shares.argmax(axis=1), pairs_of(structure), np.array(CANONICAL_PAIRS)
    rows_with = (codes[:, pairs][:, :, None] == kinds).all(axis=3).sum(axis=0)
    tie_break = shares[pairs[:, None], kinds].sum(axis=2) / 3
    can_pair = rows_with.any(axis=1)
    bases[pairs[can_pair]] = kinds[(rows_with + tie_break).argmax(axis=1)[can_pair]]

    filled = (codes != GAP).mean(axis=0)
    is_kept = filled >= min(0.5, filled.max(initial=0))
    is_kept[pairs] = True
    kept = np.flatnonzero(is_kept)
    bases, own = bases[kept], shares[kept, bases[kept]]
    sequence = "".join(BASES[base] if share else "N" for base, share in zip(bases.tolist(), own.tolist(), strict=True))
    return Consensus(is_kept, sequence, "".join(structure[column] for column in kept.tolist()), own)


def part_name(name: str, part: Part, length: int) -> str:
    """As in Rfam: NAME/START-END, counted from 1. A whole sequence keeps its name."""
    return name if part == (0, length) else f"{name}/{part[0] + 1}-{part[1]}"
