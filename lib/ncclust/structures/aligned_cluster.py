"""What users take home from a cluster of structured RNAs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AlignedCluster:
    number: int
    members: list[str]  # ids, in the order of the rows
    rows: list[str]  # each member's sequence of interest, aligned: upper case RNA, with "-" for gaps
    structure: str  # the consensus, in dot-bracket, a symbol a column
    covarying: list[tuple[int, int]]  # pairs of the consensus that covary significantly; columns count from 0
    identity: float  # mean over the pairs of rows, from 0 to 1
    support: float  # mean confidence of the members, from 0 to 1
    model: str | None = None  # a covariance model in Infernal's format

    @property
    def name(self) -> str:
        return f"cluster_{self.number}"
