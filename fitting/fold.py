"""Fit the sensitive fold's pair weights to Rfam's structures, and score them by clan-wise cross-validation."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.measure import print_table
from benchmarks.seed_groups import read_set
from fitting.descent import Adam, network_gradients
from ncclust.clustering.io.label_table import read_labels
from ncclust.structures.alignment import Alignment, row_weights
from ncclust.structures.folding import inside_outside as grammar
from ncclust.structures.folding.folded import pairs_of
from ncclust.structures.sensitive import pair_evidence as evidence
from ncclust.structures.sensitive.network_fold import MODEL_FILE, FoldModel, fold_sensitive
from ncclust.support.io.tables import read_keyed_table
from ncclust.support.network import Network

HIDDEN_UNITS = 16
STEPS, BATCH, RATE, DECAY = 600, 8, 0.02, 0.02
FOLDS = 3
KT = 0.616
CLAMP = np.where(np.array(grammar.ROLES) < grammar.IN_INTERIOR, 1e9, 1)  # makes every listed pair certain


@dataclass(frozen=True)
class Example:
    alignment: Alignment
    family: str
    clan: str  # the family, if it is in no clan
    columns_paired: np.ndarray  # by the seed's consensus
    structure: str  # the pairs that the first row can form


def read_examples(data: Path, name: str) -> list[Example]:
    folder = data / "alignments" / name
    families, structures = read_labels(folder / "labels.tsv"), read_labels(folder / "structures.tsv")
    details = read_keyed_table(folder / "details.tsv", ["id", "clan"])
    examples = []
    for alignment in read_set(data, name).values():
        family, row = families[alignment.id], details[alignment.id]
        paired = alignment.residue_columns[pairs_of(row["all_pairs_structure"])]
        if "(" in structures[alignment.id]:
            clan = family if row["clan"] == "-" else row["clan"]
            examples.append(Example(alignment, family, clan, paired, structures[alignment.id]))
    return examples


def thermodynamic_model(random: np.random.Generator) -> FoldModel:
    """Where fitting starts: Turner's energies averaged over the rows, and a bonus for covariation."""
    direct = np.zeros((evidence.EVIDENCE_WIDTH, len(grammar.ROLES)))
    closing = slice(grammar.IN_INTERIOR)
    for term, role in enumerate((grammar.STACK, grammar.HAIRPIN, grammar.CLOSES_INTERIOR, grammar.CLOSES_LOOP)):
        direct[evidence.INNER_ENERGIES + term, role] = -1
    direct[evidence.OUTER_ENERGIES + 2, grammar.IN_INTERIOR] = direct[evidence.OUTER_ENERGIES + 3, -2:] = -1
    direct[evidence.CONSTANT, closing] = -5.5, 0, 0, -7
    direct[evidence.LOG_SPAN, grammar.HAIRPIN] = -1
    direct[evidence.COVARIATION, closing], direct[evidence.SHEARED : evidence.TWO_GAPS, closing] = 0.5, -1
    before, after = np.indices((grammar.INTERIOR_SIDES,) * 2)
    interiors = -(0.5 + np.log1p(before + after) + np.minimum(0.5 * abs(before - after), 2))
    to_hidden = random.normal(0, 0.3, (evidence.EVIDENCE_WIDTH, HIDDEN_UNITS))
    parts = 0.7 * direct / KT, to_hidden, np.zeros((HIDDEN_UNITS, len(grammar.ROLES))), 0.7 * interiors / KT
    *layers, interiors = (part.astype(np.float32) for part in parts)
    return FoldModel(Network(*layers), interiors)


def parts_of(model: FoldModel) -> dict[str, np.ndarray]:
    layers = {name: getattr(model.network, name) for name in ("direct", "to_hidden", "from_hidden")}
    return layers | {"interiors": model.interiors}


def gradient(model: FoldModel, codes: np.ndarray, paired: np.ndarray) -> list[np.ndarray]:
    """The gradient of the true structure's log likelihood: observed minus expected counts of each pair's roles."""
    candidates = evidence.CandidatePairs.of(codes, row_weights(codes))
    columns, pairs, values = candidates.columns, candidates.pairs, candidates.evidence()
    weights, width = model.weights(candidates).astype(float), codes.shape[1]
    true = np.isin(columns[pairs] @ (width, 1), paired @ (width, 1))
    expected = grammar.inside_outside(len(columns), pairs, weights, model.interior_weights, counts_interiors=True)
    observed = grammar.inside_outside(
        len(columns), pairs[true], weights[true] * CLAMP, model.interior_weights, counts_interiors=True
    )
    residuals = -expected.roles.astype(np.float32)
    residuals[true] += observed.roles
    interiors = observed.interiors - expected.interiors
    parts = *network_gradients(model.network, values, residuals), interiors + interiors.T
    return [part / np.sqrt(len(columns)) for part in parts]


def fit(examples: Sequence[Example], seed: int = 1) -> FoldModel:
    """Adam. Large clans are sampled less, and many samples are cut to a few rows, as users' alignments are shallow."""
    random = np.random.default_rng(seed)
    model = thermodynamic_model(random)
    parts = list(parts_of(model).values())
    adam = Adam(parts, [part.copy() for part in parts], DECAY)
    _, clans, sizes = np.unique([example.clan for example in examples], return_inverse=True, return_counts=True)
    chances = sizes[clans] ** -0.75
    for step in range(1, STEPS + 1):
        model, slopes = replace(model), []  # a copy, as it keeps what it derives from its parts
        for drawn in random.choice(len(examples), BATCH, p=chances / chances.sum()):
            codes = examples[drawn].alignment.codes
            rows = random.choice([1, 2, 3, len(codes)], p=[0.2, 0.1, 0.1, 0.6])
            slopes.append(gradient(model, codes[:rows], examples[drawn].columns_paired))
        adam.descend([-np.sum(slope, axis=0) for slope in zip(*slopes, strict=True)], RATE * (1 - step / STEPS))
    return replace(model)


def pair_f1(called: str, true: str) -> float:
    ours, theirs = ({*map(tuple, pairs_of(structure).tolist())} for structure in (called, true))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def scores(model: FoldModel, examples: Sequence[Example]) -> list[list[float]]:
    """Pair F1 of each alignment, and of its first row alone."""
    return [
        [
            pair_f1(fold_sensitive(alignment, model).structure, example.structure)
            for alignment in (example.alignment, example.alignment.with_rows([0]))
        ]
        for example in examples
    ]


def cross_validate(examples: Sequence[Example]) -> list[list[float]]:
    clans = np.random.default_rng(1).permutation(sorted({example.clan for example in examples}))
    held_out_scores = []
    for fold in range(FOLDS):
        held_out = set(clans[fold::FOLDS])
        model = fit([example for example in examples if example.clan not in held_out])
        held_out_scores += scores(model, [example for example in examples if example.clan in held_out])
    return held_out_scores


def write_model(model: FoldModel) -> None:
    parts = {name: part.astype(float).round(3).tolist() for name, part in parts_of(model).items()}
    MODEL_FILE.write_text(json.dumps(parts).replace("], ", "],\n") + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--write", action="store_true", help="fit to all clans and replace the shipped model")
    arguments = parser.parse_args()
    examples = read_examples(arguments.data, "wide-dev")
    if arguments.write:
        write_model(fit(examples))
        return
    unfitted = scores(thermodynamic_model(np.random.default_rng(1)), examples)
    results = {"energies and covariation, unfitted": unfitted, "fitted, on held-out clans": cross_validate(examples)}
    print_table(["wide-dev", "pair_f1", "first row alone"], ([name, *np.mean(f1, 0)] for name, f1 in results.items()))


if __name__ == "__main__":
    main()
