"""Small RNA genes: their sequences, the fragments that processing leaves of them, and a genome that holds them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

BASES = np.frombuffer(b"ACGT", np.uint8)  # codes are indices of this, so 3 - code is the complement
SPACING = 400
CLOVERLEAF = "(((((((..((((........)))).(((((.......))))).....(((((.......))))))))))))."


@dataclass(frozen=True)
class Fragment:
    """Reads start and end about here on the gene; the spreads are in nt."""

    start: int
    end: int
    share: float
    start_spread: float
    end_spread: float
    tail: str = ""  # always added after the end
    tailed: float = 0.02  # the share of reads that gain an A or a U instead


@dataclass(frozen=True)
class Gene:
    name: str
    kind: str  # its class; the annotation leaves out those that are "novel"
    codes: np.ndarray
    fragments: tuple[Fragment, ...]
    level: float


@dataclass(frozen=True)
class Copy:
    gene: int
    contig: int
    start: int
    minus: bool


@dataclass(frozen=True)
class Genome:
    contigs: dict[str, np.ndarray]
    genes: list[Gene]
    copies: list[Copy]  # in the genome's order


Made = tuple[np.ndarray, list[Fragment]]


def coded(letters: str) -> np.ndarray:
    return np.searchsorted(BASES, np.frombuffer(letters.encode(), np.uint8)).astype(np.uint8)


def _folding_into(structure: str, rng: np.random.Generator, motifs: dict[int, str] | None = None) -> np.ndarray:
    codes, opened = rng.integers(4, size=len(structure), dtype=np.uint8), []
    for position, symbol in enumerate(structure):
        if symbol == "(":
            opened.append(position)
        elif symbol == ")":
            codes[position] = 3 - codes[opened.pop()]
    for position, motif in (motifs or {}).items():
        codes[position:][: len(motif)] = coded(motif)
    return codes


def _hairpin(stem: int, loop: int) -> str:
    """With a mismatch in each turn, so that no read maps to both arms."""
    arm = ("(((((((." * stem)[:stem]
    return arm + "." * loop + arm[::-1].replace("(", ")")


def _mirna(rng: np.random.Generator) -> Made:
    loop, star = int(rng.integers(10, 18)), rng.uniform(0.02, 0.15) * (rng.random() < 0.8)
    starts, shares = (10, 36 + loop), (1 - star, star) if rng.random() < 0.5 else (star, 1 - star)
    arms = [
        Fragment(start, start + int(rng.choice([21, 22, 22, 23])), share, 0.28, rng.uniform(0.5, 1), tailed=0.12)
        for start, share in zip(starts, shares, strict=True)
    ]
    return _folding_into(_hairpin(33, loop), rng), arms


def _trna(rng: np.random.Generator) -> Made:
    five_prime, end = (0.8 if rng.random() < 0.5 else 0.15), len(CLOVERLEAF)
    return _folding_into(CLOVERLEAF, rng, {7: "T", 17: "GG", 53: "TTCGA"}), [
        Fragment(0, int(rng.integers(31, 35)), 0.75 * five_prime, 0.3, 1.8),
        Fragment(0, int(rng.integers(18, 27)), 0.25 * five_prime, 0.4, 3),
        Fragment(end - 15, end, 0.45 * (1 - five_prime), 1.0, 0, tail="CCA"),
        Fragment(end - 19, end, 0.25 * (1 - five_prime), 1.5, 0, tail="CCA"),
        Fragment(38, end, 0.3 * (1 - five_prime), 2.5, 0, tail="CCA"),
        Fragment(20, 48, 0.08, 9, 9),
    ]


def _cd_snorna(rng: np.random.Generator) -> Made:
    length, five_prime = int(rng.integers(68, 92)), rng.uniform(0.5, 0.95)
    codes = _folding_into("((((" + "." * (length - 8) + "))))", rng, {5: "ATGATGA", length - 9: "CTGA"})
    return codes, [
        Fragment(0, int(rng.integers(26, 30)), five_prime, 0.5, 2.2),
        Fragment(length - int(rng.integers(27, 32)), length, 1 - five_prime, 2, 0.9),
    ]


def _haca_snorna(rng: np.random.Generator) -> Made:
    structure = _hairpin(24, 8) + "." * 12 + _hairpin(24, 8) + "." * 6
    length = len(structure)
    return _folding_into(structure, rng, {58: "AGAGCA", length - 6: "ACA"}), [
        Fragment(0, 24, rng.uniform(0.1, 0.3), 0.6, 2.5),
        Fragment(40, 64, 0.08, 4, 4),
        Fragment(length - 50, length - 28, 0.1, 3, 3),
        Fragment(length - 23, length, 0.6, 1.5, 1.2, tailed=0.1),
    ]


def _rrna(rng: np.random.Generator) -> Made:
    """Broken down all along its length."""
    length = int(rng.integers(120, 260))
    starts = np.arange(8, length - 40, 14).tolist()
    fragments = [Fragment(start, start + int(rng.integers(18, 34)), rng.uniform(0.4, 2), 4, 5) for start in starts]
    return _folding_into("." * length, rng), fragments


def _novel(rng: np.random.Generator) -> Made:
    """Phased 27-mers, like no annotated class."""
    return _folding_into("." * 108, rng), [
        Fragment(s, s + 27, rng.uniform(0.6, 1), 0.1, 0.4) for s in range(0, 108, 27)
    ]


# How to make each class, its share of the genes, and the share of them that have several copies.
CLASSES: dict[str, tuple[Callable[[np.random.Generator], Made], float, float]] = {
    "miRNA": (_mirna, 0.32, 0.1),
    "tRNA": (_trna, 0.24, 0.25),
    "snoRNA_CD": (_cd_snorna, 0.16, 0.05),
    "snoRNA_HACA": (_haca_snorna, 0.1, 0),
    "rRNA": (_rrna, 0.08, 0.25),
    "novel": (_novel, 0.1, 0),
}


def make_genome(loci: int, rng: np.random.Generator, contigs: int = 3, spread: float = 0.5) -> Genome:
    """About `loci` gene copies. `spread` is the deviation of the logarithms of the genes' levels."""
    genes: list[Gene] = []
    owners: list[int] = []
    for kind, (make, share, repeated) in CLASSES.items():
        wanted, number = len(owners) + round(share * loci), 0
        while len(owners) < wanted:
            (codes, fragments), number = make(rng), number + 1
            owners += [len(genes)] * min(
                int(rng.integers(2, 4)) if rng.random() < repeated else 1, wanted - len(owners)
            )
            genes.append(Gene(f"{kind}-{number}", kind, codes, tuple(fragments), rng.lognormal(0, spread)))

    sequences, copies = {}, []
    for contig, members in enumerate(np.array_split(rng.permutation(owners), contigs)):
        pieces, start = [rng.integers(4, size=SPACING, dtype=np.uint8)], SPACING
        for gene in members.tolist():
            codes, minus = genes[gene].codes, rng.random() < 0.5
            copies.append(Copy(gene, contig, start, minus))
            pieces += [3 - codes[::-1] if minus else codes, rng.integers(4, size=SPACING, dtype=np.uint8)]
            start += len(codes) + SPACING
        sequences[f"chr{contig + 1}"] = np.concatenate(pieces)
    return Genome(sequences, genes, copies)
