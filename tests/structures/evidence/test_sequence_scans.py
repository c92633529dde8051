"""The scans for repeats and kink-turns, and the counts of bases, against slow, obvious versions."""

from collections import Counter
from itertools import accumulate, pairwise

import numpy as np
import pytest

from ncclust.structures.alignment import GAP, Alignment, letter_frequencies, row_weights
from ncclust.structures.evidence import fold_statistics, kink_turn, repeats
from ncclust.structures.folding.consensus import CAN_PAIR
from ncclust.structures.sensitive.network_fold import fold_windows
from simulator.families import LETTERS


def slow_low_complexity(sequence):
    triplets, covered = [sequence[start : start + 3] for start in range(len(sequence) - 2)], set()
    size = min(repeats.DUST_WINDOW, len(triplets))
    for start in range(len(triplets) - size + 1):
        counts = Counter(triplet for triplet in triplets[start : start + size] if "N" not in triplet)
        if sum(count * (count - 1) / 2 for count in counts.values()) > repeats.DUST_LEVEL * size * (size - 1) / 2 + 5:
            covered |= {at + 1 for at in range(start, start + size) if counts[triplets[at]] >= repeats.FEWEST_COPIES}
    return len(covered) / len(sequence)


def test_low_complexity_agrees_with_counting_each_window():
    random, shares = np.random.default_rng(1), []
    for length in (5, 30, 64, 65, *[200] * 12):
        sequence = "".join(random.choice(list("ACGUN"), length, p=random.dirichlet([1, 1, 1, 1, 0.2])))
        shares.append(repeats.repeat_shares(Alignment.of("x", ["x"], [sequence]))[1])
        assert shares[-1] == pytest.approx(slow_low_complexity(sequence))
    assert any(0.1 < share < 0.9 for share in shares)


def slow_kink_turn(sequence):
    def box_bits(start, consensus):
        bases = zip(sequence[start:], consensus, strict=False)
        return sum(kink_turn.KEPT if base == usual else kink_turn.CHANGED for base, usual in bases)

    def stem_bits(c_box, d_box):
        pairs = list(zip(sequence[: max(c_box - 1, 0)][::-1], sequence[d_box + 5 :], strict=False))[:4]
        bits = {"AU": 1.8, "CG": 1.8, "GU": -0.3}
        return max(sum(bits.get("".join(sorted(pair)), -3.5) for pair in pairs), 0)

    best = 0
    for c_box in range(len(sequence) - 7):
        first = kink_turn.PURINE if sequence[c_box] in "AG" else kink_turn.PYRIMIDINE
        if (c_bits := first + box_bits(c_box + 1, "UGAUGA")) > -5:
            for d_box in range(c_box + kink_turn.NEAREST, min(c_box + kink_turn.FARTHEST, len(sequence) - 4)):
                best = max(best, c_bits + box_bits(d_box, "UCUGA") + stem_bits(c_box, d_box))
    return best


@pytest.mark.parametrize("seed", range(8))
def test_kink_turn_bits_agree_with_trying_all_boxes(seed):
    random = np.random.default_rng(seed)
    lead, middle, trail = ("".join(random.choice(list("ACGU"), size)) for size in (seed, 45 + 15 * seed, seed % 5))
    sequence = f"{lead}AUGAUGA{middle}UCUGA{trail}"
    found = kink_turn.kink_turn_bits(Alignment.of("x", ["x"], [sequence]).codes)
    assert found == pytest.approx(slow_kink_turn(sequence), abs=0.051)


def slow_tandem(sequence):
    """For each period, walk from a start until the score is spent or has dropped, and keep its best stretch."""
    covered = set()
    for period in range(1, min(repeats.LONGEST_PERIOD, len(sequence) // 2) + 1):
        least, pairs = max(repeats.LEAST_TANDEM_SCORE, period // 2), zip(sequence, sequence[period:], strict=False)
        gains, start = [1 if first == second != "N" else -repeats.MISMATCH_COST for first, second in pairs], 0
        while start < len(gains):
            scores = []
            for score in accumulate(gains[start:]):
                scores.append(score)
                if score <= 0 or least <= score < max(scores) - least:
                    break
            if max(scores) >= least:
                covered.update(range(start, start + scores.index(max(scores)) + period + 1))
            start += len(scores)
    return len(covered) / len(sequence)


def test_tandem_repeats_agree_with_walking_each_period():
    random, shares = np.random.default_rng(2), []
    for _ in range(30):
        pieces = [random.choice(list("ACGU"), random.integers(1, 50)) for _ in range(5)]
        bases = np.concatenate([np.tile(piece, random.integers(1, 5)) for piece in pieces])
        is_changed = random.random(len(bases)) < random.choice([0, 0.05, 0.15])
        sequence = "".join(np.where(is_changed, random.choice(list("ACGUN"), len(bases)), bases))
        shares.append(repeats.repeat_shares(Alignment.of("x", ["x"], [sequence]))[0])
        assert shares[-1] == pytest.approx(slow_tandem(sequence))
    assert sum(0.1 < share < 0.9 for share in shares) >= 10


def test_weighted_counts_agree_with_counting_each_row():
    random = np.random.default_rng(3)
    codes, weights = random.integers(GAP + 1, size=(7, 40), dtype=np.uint8), random.random(7)
    frequencies = letter_frequencies(codes, weights)
    assert frequencies == pytest.approx(np.array([weights @ (codes == code) for code in range(GAP + 1)]).T)
    plain = np.zeros((GAP, GAP))
    for row, weight in zip(codes, weights, strict=True):
        for step in pairwise(row[row != GAP]):
            plain[step] += weight
    plain = plain[:4, :4].ravel() + 0.01
    assert fold_statistics._dinucleotides(codes, weights) == pytest.approx(plain / plain.sum())


def test_the_statistics_of_a_fold_are_those_of_plain_numpy():
    codes = np.random.default_rng(4).choice(GAP + 1, (3, 70), p=[0.3, 0.2, 0.25, 0.15, 0.02, 0.08]).astype(np.uint8)
    (window,) = fold_windows(Alignment("x", ("a", "b", "c"), LETTERS[codes[[0, 0, 1]]]))
    weights, shares, width = row_weights(window.codes), window.probabilities, window.codes.shape[1]
    bases = letter_frequencies(window.codes, weights)[:, :4]
    conservation, totals = (bases**2).sum(axis=1), bases.sum(axis=0) + 0.01
    a, c, g, u = composition = totals / totals.sum()
    steps, pairs, energy = fold_statistics._dinucleotides(window.codes, weights), shares.sum() + 1, window.log_partition
    stacking, stack_weight = fold_statistics._stacks() @ steps @ steps
    plain = [np.log(width), -np.log(weights @ weights), conservation.mean(), conservation.std(), g + c, a - u, g - c]
    plain += [composition @ CAN_PAIR[:4, :4] @ composition, stacking, np.log(stack_weight + 1e-3)]
    plain += [energy / width, energy / width**0.5, np.log(energy + 0.5), pairs / width]
    plain += [*(shares @ shares / np.array([pairs, width])), *((shares**4).sum() / np.array([width, width**0.5]))]
    assert fold_statistics.fold_statistics(window)[: len(plain)] == pytest.approx(plain, abs=1e-5)
