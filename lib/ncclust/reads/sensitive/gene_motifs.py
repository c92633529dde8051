"""How clearly the sequence around a stack of reads shows the motifs of a tRNA, a snoRNA, an snRNA or a 21U-RNA gene.

Scores are bits against random sequence, and an unknown base scores 0. A gene must overlap the stack. Each is scored
three times: anywhere, with its 5' end where reads start, and with its 3' end where reads end.
"""

import numpy as np

from ncclust.reads.mirnas.duplex import UNKNOWN_BASE
from ncclust.support.compiled import compiled

IUPAC = {"A": "A", "C": "C", "G": "G", "U": "U", "R": "AG", "Y": "CU", "H": "ACU", "W": "AU"}
CONSERVATION = 0.93
NO_MATCH = -50.0
READ_START, READ_END = 1, 2  # flags of a position
LONGEST_CD, LONGEST_HACA_HAIRPIN = 220, 95

# For two bases that face each other in a stem.
PAIR_BITS = np.full((UNKNOWN_BASE + 1, UNKNOWN_BASE + 1), -3.5)
PAIR_BITS[[0, 3, 1, 2], [3, 0, 2, 1]] = 1.8
PAIR_BITS[[2, 3], [3, 2]] = -0.3
PAIR_BITS[UNKNOWN_BASE] = PAIR_BITS[:, UNKNOWN_BASE] = 0


def _box(consensus: str) -> np.ndarray:
    """Bits for each base at each position."""
    bits = np.zeros((len(consensus), UNKNOWN_BASE + 1))
    for row, letter in zip(bits, consensus, strict=True):
        if letter != "N":
            allowed = np.array([base in IUPAC[letter] for base in "ACGU"])
            chances = np.where(allowed, CONSERVATION / allowed.sum(), (1 - CONSERVATION) / (4 - allowed.sum()))
            row[:UNKNOWN_BASE] = np.log2(4 * chances)
    return bits


D_ARM, ANTICODON_LOOP, T_LOOP = _box("URGYNNARNNGG"), _box("YUNNNRH"), _box("GUUCRANNC")
C_BOX, D_BOX, H_BOX, ACA_BOX = _box("RUGAUGA"), _box("UCUGA"), _box("ANANNA"), _box("ACA")
SM_SITE, RUBY_MOTIF = _box("RAUUUUUGR"), _box("CUGUUUCA")


@compiled(_nrt=False, forceinline=True)
def _base_at(codes: np.ndarray, position: int) -> np.uint8:
    """Unsigned, a position before the start lies beyond the end."""
    return codes[np.uint64(position)] if np.uint64(position) < np.uint64(len(codes)) else np.uint8(UNKNOWN_BASE)


@compiled(_nrt=False, forceinline=True)
def _box_bits(codes: np.ndarray, start: int, box: np.ndarray) -> float:
    bits = 0.0
    for offset in range(len(box)):
        bits += box[offset, _base_at(codes, start + offset)]
    return bits


@compiled
def best_box(codes: np.ndarray, first: int, stop: int, box: np.ndarray) -> float:
    """Of the boxes that start in a range."""
    best = NO_MATCH
    for start in range(first, stop):
        best = max(best, _box_bits(codes, start, box))
    return best


@compiled(_nrt=False, forceinline=True)
def _stem_bits(codes: np.ndarray, first: int, last: int, pairs: int) -> float:
    bits = 0.0
    for step in range(pairs):
        bits += PAIR_BITS[_base_at(codes, first + step), _base_at(codes, last - step)]
    return bits


@compiled(_nrt=False, forceinline=True)
def _is_flagged(ends: np.ndarray, first: int, stop: int, flag: int) -> bool:
    flags = 0
    for position in range(max(first, 0), min(stop, len(ends))):
        flags |= ends[position]
    return flags & flag > 0


@compiled(_nrt=False, forceinline=True)
def _keep_best(best: np.ndarray, bits: float, at_start: bool, at_end: bool) -> None:
    best[0] = max(best[0], bits)
    best[1] = max(best[1], bits if at_start else NO_MATCH)
    best[2] = max(best[2], bits if at_end else NO_MATCH)


@compiled
def cloverleaf(codes: np.ndarray, start: int, end: int, ends: np.ndarray) -> np.ndarray:
    """Three scores, then three of the stems alone, for mitochondrial tRNAs. Offsets follow the standard numbering.

    The variable arm is short or long, and an intron costs a few bits. Reads may be of the trailer, or carry the CCA.
    """
    best, first = np.full(6, NO_MATCH), max(start - 95, 0)
    of_stems, stop = best[3:], min(end - 10, len(codes) - 63)
    # Both arms have a stem of 5 pairs around a loop of 7.
    stems, t_boxes, anticodon_boxes = np.zeros(len(codes)), np.zeros(len(codes)), np.zeros(len(codes))
    for arm in range(first + 22, min(stop + 80, len(codes))):
        stems[arm], t_boxes[arm] = _stem_bits(codes, arm, arm + 16, 5), _box_bits(codes, arm + 4, T_LOOP)
        anticodon_boxes[arm] = _box_bits(codes, arm + 5, ANTICODON_LOOP)
    for gene in range(first, stop):
        d_box, at_start = _box_bits(codes, gene + 7, D_ARM), _is_flagged(ends, gene - 1, gene + 2, READ_START)
        anticodon = anticodon_stem = NO_MATCH
        for arm in range(gene + 22, gene + 28):
            anticodon_stem = max(anticodon_stem, stems[arm] + 0.5 * anticodon_boxes[arm])
            if arm >= gene + 25:
                anticodon = max(anticodon, stems[arm] + anticodon_boxes[arm])
        for arm in range(max(gene + 38, start - 26), min(gene + (80 if d_box > 3 else 62), len(codes) - 16)):
            if arm < gene + 51 or t_boxes[arm] >= 0:
                acceptor = _stem_bits(codes, gene, arm + 23, 7)
                at_end = _is_flagged(ends, arm + 24, arm + 29, READ_END) or abs(start - arm - 25) <= 1
                if arm >= gene + 46:
                    bits = d_box + acceptor + stems[arm] + t_boxes[arm]
                    _keep_best(best, bits + (anticodon if arm < gene + 62 else max(anticodon, 0) - 4), at_start, at_end)
                if arm < gene + 51:
                    _keep_best(of_stems, acceptor + anticodon_stem + max(stems[arm], 0), at_start, at_end)
    return best


@compiled
def cd_boxes(codes: np.ndarray, start: int, end: int, ends: np.ndarray) -> np.ndarray:
    """The two boxes form a kink-turn, which a short stem usually closes. Most C/D snoRNAs have under 110 nt."""
    best, first = np.full(3, NO_MATCH), max(start - LONGEST_CD, 0)
    # The D boxes worth trying: all, and those for a C box whose bases are unknown. One of the two must be seen.
    d_boxes, counts = np.empty((2, end - start + LONGEST_CD), np.int64), np.zeros(2, np.int64)
    d_scores = np.zeros(len(codes))
    for d_box in range(start, min(end + LONGEST_CD, len(codes) - len(D_BOX) + 1)):
        d_scores[d_box] = _box_bits(codes, d_box, D_BOX)
        for unseen in range(0 if d_scores[d_box] <= -1 else 1 if d_scores[d_box] == 0 else 2):
            d_boxes[unseen, counts[unseen]] = d_box
            counts[unseen] += 1
    for c_box in range(first, min(end - 5, len(codes) - len(C_BOX))):
        c_bits = _box_bits(codes, c_box, C_BOX)
        if c_bits > -3:
            at_start = _is_flagged(ends, c_box - 7, c_box - 1, READ_START)
            for d_box in d_boxes[int(c_bits == 0), : counts[int(c_bits == 0)]]:
                if 38 <= d_box - c_box < LONGEST_CD:
                    stem = max(
                        _stem_bits(codes, c_box - 5, d_box + 8, 4), _stem_bits(codes, c_box - 4, d_box + 7, 3), 0
                    )
                    bits = c_bits + d_scores[d_box] + stem - max(d_box - c_box - 90, 0) / 30
                    _keep_best(best, bits, at_start, _is_flagged(ends, d_box + 6, d_box + 12, READ_END))
    return best


@compiled(_nrt=False, forceinline=True)
def _closing_stem(codes: np.ndarray, first: int, last: int) -> float:
    """The best run of pairs from two positions inwards."""
    bits = best = 0.0
    for step in range(10):
        bits += _stem_bits(codes, first + step, last - step, 1)
        best = max(best, bits)
    return best


@compiled
def haca_boxes(codes: np.ndarray, start: int, end: int, ends: np.ndarray) -> np.ndarray:
    """Hairpin, H box, hairpin, and ACA three bases before the end."""
    best = np.full(3, NO_MATCH)
    for h_box in range(max(start - LONGEST_HACA_HAIRPIN, 0), min(end + LONGEST_HACA_HAIRPIN - 15, len(codes))):
        h_bits = _box_bits(codes, h_box, H_BOX)
        if h_bits < 3:
            continue
        front = flagged_front = NO_MATCH
        for gene in range(h_box - LONGEST_HACA_HAIRPIN, min(h_box - 45, end - 15)):
            stem = max(_closing_stem(codes, gene, h_box - 1), _closing_stem(codes, gene, h_box - 2))
            front = max(front, stem)
            if _is_flagged(ends, gene - 4, gene + 1, READ_START):
                flagged_front = max(flagged_front, stem)
        for aca in range(max(h_box + 45, start + 10), h_box + LONGEST_HACA_HAIRPIN):
            aca_bits = _box_bits(codes, aca, ACA_BOX)
            if aca_bits > 5:
                back = 0.0
                for first in range(h_box + 5, h_box + 18):
                    back = max(back, _closing_stem(codes, first, aca - 1), _closing_stem(codes, first, aca - 2))
                bits = h_bits + aca_bits + back
                _keep_best(best, bits + front, False, _is_flagged(ends, aca + 4, aca + 9, READ_END))
                _keep_best(best, bits + flagged_front, True, False)
    return best
