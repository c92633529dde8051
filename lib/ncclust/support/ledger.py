"""What a run read, used and dropped."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

READS_IN_LOCI = "reads in loci"  # a note


@dataclass(frozen=True)
class Dropped:
    id: str
    reason: str


@dataclass
class Ledger:
    """Counts by unit ("records", "alignments", "loci"). For each unit, read = used + dropped."""

    read: Counter[str] = field(default_factory=Counter)
    used: Counter[str] = field(default_factory=Counter)
    reasons: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    notes: Counter[str] = field(default_factory=Counter)  # what was used, but by a special rule
    dropped: list[Dropped] = field(default_factory=list)
    mapped_reads: dict[str, float] = field(default_factory=dict)  # of each sample, for reads per million

    def drop(self, unit: str, item: str, reason: str) -> None:
        """Drop an item that `dropped.tsv` lists. Reasons are counted by their text, so keep particulars out."""
        self.dropped.append(Dropped(item, reason))
        self.discard(unit, reason, 1)

    def discard(self, unit: str, reason: str, count: int) -> None:
        """Drop things too many to list, such as unmapped records."""
        if count:
            self.reasons[unit][reason] += count

    def share_in_loci(self) -> str:
        """In words, if tags were dropped. Those are mostly rare reads, so their number overstates the loss."""
        kept, total = self.notes[READS_IN_LOCI], sum(self.mapped_reads.values())
        if not (kept and total and self.reasons.get("tags")):
            return ""
        share = min(kept / total, 1)
        return f"{share:.1%} of the mapped reads lie in loci; the dropped tags (distinct reads) hold {1 - share:.1%}"

    def summary(self) -> dict[str, Any]:
        return {
            unit: {
                "read": int(read),
                "used": int(self.used[unit]),
                "dropped": int(self.reasons[unit].total()),
                "dropped_by_reason": {reason: int(count) for reason, count in sorted(self.reasons[unit].items())},
            }
            for unit, read in self.read.items()
        }
