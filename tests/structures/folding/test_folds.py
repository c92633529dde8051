import itertools
from dataclasses import replace

import numpy as np
import pytest
import RNA
from scipy.linalg import expm

from ncclust.structures.alignment import GAP, Alignment, identities, row_weights
from ncclust.structures.folding.batch_folding import FoldSettings, fold_alignments
from ncclust.structures.folding.consensus import CAN_PAIR
from ncclust.structures.folding.folded import pairs_of
from ncclust.structures.folding.folded_file import format_folded
from ncclust.structures.folding.phylogeny import neighbour_joining
from ncclust.structures.published import substitution
from ncclust.structures.published.petfold import fold_published, thermodynamic_probabilities
from ncclust.structures.sensitive import pair_evidence as evidence
from ncclust.structures.sensitive.network_fold import shipped_model
from ncclust.support.settings import METHODS
from simulator.families import LETTERS, descendants, new_family, paralog, screen
from simulator.family_files import STRUCTURES


def pair_set(structure):
    return set(map(tuple, pairs_of(structure).tolist()))


@pytest.mark.parametrize("method", METHODS)
def test_the_simulated_structures_are_found(fold, test_data, method):
    for item in fold(test_data / "seeds.sto", "--method", method, "--max-rows", 12, "--threads", 1):
        called, true = pair_set(item.consensus), pair_set(STRUCTURES[item.alignment.id])
        assert 2 * len(called & true) / (len(called) + len(true)) > 0.85


@pytest.mark.parametrize("method", METHODS)
def test_a_structure_fits_its_sequence_however_odd_the_rows(method):
    random = np.random.default_rng(1)
    for rows, width in itertools.product((1, 2, 3, 9), (5, 9, 40)):
        codes = random.choice(6, (rows, width), p=[0.1, 0.3, 0.3, 0.1, 0.05, 0.15])
        codes[0, :5], codes[rows // 2] = (2, 2, 0, 1, 1), codes[0]
        alignment = Alignment("x", tuple("abcdefghi"[:rows]), LETTERS[codes])
        (item,) = fold_alignments([alignment], FoldSettings(method, covariation=True))
        assert (len(item.structure), len(item.consensus)) == (len(alignment.sequence), width)
        for left, right in pairs_of(item.structure):
            assert right - left > 3
            assert alignment.sequence[left] + alignment.sequence[right] in ("AU", "UA", "CG", "GC", "GU", "UG")


@pytest.mark.parametrize("method", METHODS)
def test_the_order_of_the_other_rows_does_not_matter(method):
    alignment = next(screen(1, seed=4, decoy_share=0))[0]
    turned = alignment.with_rows([0, *range(len(alignment.rows) - 1, 0, -1)])
    first, second = fold_alignments([alignment, turned], FoldSettings(method, covariation=True))
    assert format_folded(first) == format_folded(replace(second, alignment=alignment))


def test_threads_do_not_matter(fold, test_data):
    options = test_data / "alignments.sto", "--window", 40, "--both-strands"
    assert [*map(format_folded, fold(*options, "--threads", 1))] == [
        *map(format_folded, fold(*options, "--threads", 2))
    ]


def test_a_long_stable_helix_is_found():
    arm = "".join(np.random.default_rng(1).choice(list("GGCCA"), 248))
    sequence = arm + "GAAA" + arm[::-1].translate(str.maketrans("GCA", "CGU"))
    (item,) = fold_alignments([Alignment.of("x", ["x"], [sequence])], FoldSettings())
    assert item.structure[5:240] == "(" * 235
    assert np.bincount(item.pairs.ravel(), np.repeat(item.reliabilities, 2)).max() <= 1.01


def test_reliable_pairs_constrain_the_sequence_of_interest():
    random = np.random.default_rng(3)
    family, true = new_family(STRUCTURES["cloverleaf"], random), pair_set(STRUCTURES["cloverleaf"])
    alone = constrained = 0
    for _ in range(6):
        alignment = paralog(family, "x", 8, 0.8, 0.8, random)
        item, columns = fold_published(alignment, tau=0.8), alignment.residue_columns
        formed = set(map(tuple, columns[pairs_of(item.structure)].tolist()))
        reliable = item.pairs[item.reliabilities >= 0.8].tolist()
        assert {tuple(pair) for pair in reliable if CAN_PAIR[tuple(alignment.codes[0, pair])]} <= formed
        alone += len(true & set(map(tuple, columns[pairs_of(RNA.fold(alignment.sequence)[0])].tolist())))
        constrained += len(true & formed)
    assert constrained > alone


def test_thermodynamic_part_averages_the_rows_that_have_both_bases():
    sequence = "GGGCGCAAGCUUCGGCUUGCGCCC"
    rows = Alignment.of("x", "ab", [f"-{sequence}", "A" + "-" * 24]).rows
    compound = RNA.fold_compound(sequence, RNA.md(noLP=1))
    compound.pf()
    assert thermodynamic_probabilities(rows, np.empty((0, 2), int)) == pytest.approx(np.array(compound.bpp()), abs=1e-3)


def test_evidence_is_what_the_rows_say():
    codes = next(screen(1, seed=2, decoy_share=0))[0].codes
    candidates = evidence.CandidatePairs.of(codes, row_weights(codes))
    columns, pairs, values = candidates.columns, candidates.pairs, candidates.evidence()
    weights, kept = row_weights(codes), codes[:, columns]

    def share(left, right):
        is_valid = left >= 0 and left + 4 <= right < len(columns)
        return weights @ CAN_PAIR[kept[:, left], kept[:, right]] if is_valid else 0

    every = itertools.combinations(range(len(columns)), 2)
    expected = [[i, j] for i, j in every if min(share(i, j), max(share(i + 1, j - 1), share(i - 1, j + 1))) > 0.51]
    assert pairs.tolist() == expected
    for (left, right), value in list(zip(expected, values, strict=True))[::20]:
        rows = kept[:, [left, right]]
        mass = weights * CAN_PAIR[tuple(rows.T)]
        assert value[:6].sum() == pytest.approx(share(left, right), abs=1e-5)
        assert value[evidence.COVARIATION] == pytest.approx(2 * mass @ (rows[:, None] != rows).sum(2) @ mass, abs=1e-4)
        previous, five, after, before, three, following = (
            np.pad(kept, ((0, 0), (1, 1)), constant_values=GAP)[:, end + step]
            for end in (left, right)
            for step in range(3)
        )
        energies = evidence.turner_energies()
        sides = np.hstack([energies[five, after, three, before], energies[three, following, five, previous]])
        assert value[evidence.INNER_ENERGIES : evidence.NEIGHBOURS_PAIRING] == pytest.approx(weights @ sides, abs=1e-5)


@pytest.mark.parametrize("rows", [1, 3])
def test_the_weights_of_pairs_are_those_of_the_plain_network(rows):
    random, model = np.random.default_rng(1), shipped_model()
    for length in (1, 9, *random.integers(20, 200, 60 // rows)):
        codes = random.choice(5, (rows, length), p=[0.24, 0.24, 0.24, 0.24, 0.04]).astype(np.uint8)
        candidates = evidence.CandidatePairs.of(codes, row_weights(codes))
        np.testing.assert_allclose(np.log(model.weights(candidates)), model.network(candidates.evidence()), atol=1e-4)


def test_copies_of_a_row_share_its_weight():
    codes = np.random.default_rng(1).integers(6, size=(3, 200)).astype(np.uint8)
    assert row_weights(codes[[0, 0, 0, 0, 1, 2]]) == pytest.approx([1 / 12] * 4 + [1 / 3] * 2)
    occupied = (codes[:2] != GAP).any(axis=0)
    assert identities(codes)[0, 1] == pytest.approx((codes[0] == codes[1])[occupied].mean())


def test_neighbour_joining_recovers_an_additive_tree():
    distances = np.array([[0, 5, 9, 9, 8], [5, 0, 10, 10, 9], [9, 10, 0, 8, 7], [9, 10, 8, 0, 3], [8, 9, 7, 3, 0]]) / 10
    tree = neighbour_joining(distances)
    parents = {child: node for node, *children in tree.upwards() for child in children}

    def path(node):
        return {node} | path(parents[node]) if node in parents else set()

    for first, second in itertools.combinations(range(5), 2):
        assert tree.lengths[list(path(first) ^ path(second))].sum() == pytest.approx(distances[first, second], abs=3e-3)


def test_tree_likelihood_and_its_best_lengths():
    random = np.random.default_rng(1)
    family, model = new_family("." * 200, random), substitution.TREE_MODEL
    leaves = substitution.observations(descendants(family, family.ancestor, 3, 0.4, random))
    tree = substitution.with_likeliest_lengths(neighbour_joining(1 - np.eye(3)), leaves)

    def summed(lengths):
        steps, ((first, second), last) = [expm(model.rates * length) for length in lengths], tree.joins
        (third,) = set(last) - {3}
        inner = (leaves[first] @ steps[first].T) * (leaves[second] @ steps[second].T)
        return np.log(np.einsum("r,ra,sa,rb,sb->s", model.frequencies, steps[3], inner, steps[third], leaves[third]))

    assert substitution.log_likelihoods(model, tree, leaves) == pytest.approx(summed(tree.lengths))
    for change in np.vstack([1 + 0.3 * np.eye(4), 1 - 0.3 * np.eye(4)]):
        assert summed(tree.lengths * change).sum() < summed(tree.lengths).sum() + 0.05
