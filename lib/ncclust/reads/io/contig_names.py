"""Files spell one contig in several ways: chr1, Chr1 and 1; chrM, MT and Mt."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from ncclust.support.intervals import plain_spelling


def matching_contigs(ours: Iterable[str], theirs: Collection[str]) -> dict[str, str]:
    """For each of our contigs that they have: their name for it. The same name, or else the only one spelled alike."""
    alike = defaultdict(list)
    for name in theirs:
        alike[plain_spelling(name)].append(name)
    found = {name: [name] if name in theirs else alike[plain_spelling(name)] for name in (ours if theirs else ())}
    return {name: candidates[0] for name, candidates in found.items() if len(candidates) == 1}


def no_common_contig(ours: Iterable[str], theirs: Iterable[str], reads: str = "the reads") -> str:
    here, there = (
        ", ".join(name[:40] for name in sorted(names, key=lambda n: (len(n), n))[:3]) for names in (theirs, ours)
    )
    return f"no contig in common: it has {here}, but {reads} lie on {there}; use the assembly that they were mapped to"
