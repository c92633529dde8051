import re
import zipfile

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree

from ncclust.structures.alignment import AMBIGUOUS, Alignment, distinct_rows, identities
from ncclust.structures.evidence.cluster_evidence import scored_alignment, with_evidence
from ncclust.structures.evidence.covariation_power import covariation_power, substitutions
from ncclust.structures.evidence.kink_turn import kink_turn_bits
from ncclust.structures.evidence.repeats import repeat_kind, repeat_shares
from ncclust.structures.evidence.structure_score import structure_score
from ncclust.structures.folding.covariation import significant_pairs
from ncclust.structures.io.stockholm import write_stockholm
from ncclust.structures.msa.aligned_cluster import AlignedCluster
from ncclust.structures.sensitive.network_fold import fold_sensitive, fold_windows
from simulator.families import alignment_of, descendants, independent_columns, new_family, paralog, screen, shuffled
from simulator.family_files import STRUCTURES


def bases(length, random):
    return "".join(random.choice(list("ACGU"), length))


def sequence(text):
    return Alignment.of("x", ["x"], [text])


def copies(text, count, random):
    """With one base in twenty changed."""
    return [
        "".join(np.where(random.random(len(text)) < 0.05, list(bases(len(text), random)), list(text)))
        for _ in range(count)
    ]


@pytest.fixture
def run(ncclust, table, tmp_path):
    """The items and the clusters of `rnascclust`; each cluster also has the ids of its `members`."""

    def results(source, *options):
        ncclust("rnascclust", source, "--out", tmp_path / "out", "--threads", 1, *options)
        items, clusters = (table(tmp_path / "out" / name) for name in ("items.tsv", "cluster_summary.tsv"))
        for cluster in clusters:
            cluster["members"] = {item["id"] for item in items if item["cluster"] == cluster["cluster"]}
        return items, sorted(clusters, key=lambda cluster: int(cluster["rank"]))

    return results


@pytest.mark.parametrize(("options", "least_found"), [([], 0.9), (["--single-sequences"], 0.25)])
def test_structured_items_are_found_and_their_shuffles_are_not(run, tmp_path, options, least_found):
    random, real = np.random.default_rng(1), [alignment for alignment, _ in screen(40, seed=1, decoy_share=0)]
    write_stockholm(tmp_path / "in.sto", real + [shuffled(one, f"decoy-{one.id}", random) for one in real])
    items, _ = run(tmp_path / "in.sto", *options)
    is_found = np.array([float(item["structure_fdr"]) <= 0.05 for item in items])
    assert is_found[:40].mean() >= least_found and is_found[40:].sum() <= 3
    assert np.median([float(item["structure_p"]) for item in items[40:]]) > 0.3


def test_a_small_structured_family_outranks_a_large_one_without_structure(run, tmp_path):
    random = np.random.default_rng(2)
    structured, plain = new_family(STRUCTURES["cloverleaf"], random), new_family("." * 100, random)
    items = [paralog(structured, f"rna{n}", 5, 0.15, 0.2, random) for n in range(4)]
    write_stockholm(tmp_path / "in.sto", items + [paralog(plain, f"plain{n}", 5, 0.1, 0.2, random) for n in range(10)])
    _, (first, second) = run(tmp_path / "in.sto")
    assert first["members"] == {item.id for item in items} and len(second["members"]) == 10
    assert float(first["structure_fdr"]) < 0.01 and float(second["structure_fdr"]) > 0.1


def test_repeats_rank_last_and_case_changes_no_cluster(run, saved):
    random = np.random.default_rng(3)
    arm, unit = bases(30, random), bases(23, random)
    hairpin = arm + "GAAA" + arm[::-1].translate(str.maketrans("ACGU", "UGCA"))
    families = {"masked": hairpin, "tandem": unit * 5, "plain": bases(90, random)}
    records = [(f"{name}{n}", row) for name, text in families.items() for n, row in enumerate(copies(text, 5, random))]
    upper = "".join(f">{name}\n{row}\n" for name, row in records)
    masked = "".join(f">{name}\n{row.lower() if 'masked' in name else row}\n" for name, row in records)

    def ranking(text):
        _, clusters = run(saved(text))
        return [(min(cluster["members"])[:-1], len(cluster["members"]), cluster["repeat"]) for cluster in clusters]

    assert ranking(masked) == [("plain", 5, ""), ("masked", 5, "soft-masked"), ("tandem", 5, "tandem")]
    assert ranking(upper) == ranking(upper.lower()) == [("masked", 5, ""), ("plain", 5, ""), ("tandem", 5, "tandem")]


def test_near_identical_members_give_covariation_no_power(run, saved):
    rows = copies("GGCAUCGGAUCCGUAGCUUCGGCUACGGAUCCGAUGCCAUAGCAUUCAGAC", 4, np.random.default_rng(4))
    _, (cluster,) = run(saved("".join(f">s{n}\n{row}\n" for n, row in enumerate(rows))), "--single-sequences")
    assert (cluster["covariation"], cluster["covarying_pairs"]) == ("no power", "0")


def test_stages_and_files_of_version_1_give_the_same_evidence(ncclust, prepared, run, test_data, tmp_path):
    run(test_data / "alignments.sto")
    clusters, graph, folded = prepared("sensitive")
    (tmp_path / "old.sto").write_text(re.sub("#=GF ncclust_score .*\n", "", folded.read_text()))
    assert (tmp_path / "old.sto").stat().st_size < folded.stat().st_size
    for source in (folded, tmp_path / "old.sto"):
        files = "--items", tmp_path / "items.tsv", "--summary", tmp_path / "cluster_summary.tsv"
        ncclust("refine", clusters, graph, source, "--out", tmp_path / "final.tsv", *files)
        assert all(path.read_text() == (tmp_path / "out" / path.name).read_text() for path in files[1::2])
    for path in (tmp_path / "out" / "alignments").iterdir():
        path.write_text(re.sub("#=GF ncclust_evidence .*\n", "", path.read_text()))
    ncclust("report", tmp_path / "out", "--out", tmp_path / "report.html", "--archive", tmp_path / "zip")
    assert "identical on average" in (page := (tmp_path / "report.html").read_text()) and "chance explain" not in page
    rows = zipfile.Path(tmp_path / "zip", "cluster_summary.tsv").read_text().splitlines()[1:]
    earlier = (tmp_path / "cluster_summary.tsv").read_text().splitlines()[1:]
    assert [row.split("\t") for row in rows] == [row.split("\t")[:8] + [""] * 7 for row in earlier]


def test_length_alone_earns_no_score(fold, saved):
    random = np.random.default_rng(5)
    assert (
        np.mean([item.score for item in fold(saved("".join(f">s{n}\n{bases(2000 + n, random)}\n" for n in range(5))))])
        < 1
    )


def test_power_foretells_the_covarying_pairs():
    random = np.random.default_rng(6)
    family = new_family(STRUCTURES["cloverleaf"], random)
    for rows, height in ((4, 0.05), (12, 0.3), (40, 1.0)):
        codes = descendants(family, family.ancestor, rows, height, random)
        found = len(significant_pairs(codes, family.pairs, seed=1).pairs) / len(family.pairs)
        assert covariation_power(codes, family.pairs) == pytest.approx(found, abs=0.1 + found / 2)


@pytest.mark.parametrize("seed", range(5))
def test_substitutions_are_those_along_a_minimum_spanning_tree(seed):
    codes = distinct_rows(independent_columns("x", 7, 2000, np.random.default_rng(seed)).codes)
    one, other = (codes[ends] for ends in minimum_spanning_tree(2 - identities(codes)).nonzero())
    assert (substitutions(codes[::-1]) == ((one != other) & (np.maximum(one, other) < AMBIGUOUS)).sum(axis=0)).all()


def test_kinds_of_repeat():
    random = np.random.default_rng(7)
    purines, rich = "".join(random.choice(list("AG"), 150)), "".join(random.choice(list("AAAUUUGC"), 150))
    expected = {"GU" * 40: "tandem", "".join(copies(bases(70, random), 3, random)): "tandem", purines: "low complexity"}
    expected |= dict.fromkeys(
        [rich, bases(3000, random), bases(60, random) + "A" * 25 + bases(60, random), "N" * 99, "AC"], ""
    )
    assert {text: repeat_kind(repeat_shares(sequence(text))) for text in expected} == expected
    assert repeat_kind(repeat_shares(sequence(bases(200, random) + "CAG" * 20), 190, 260)) == "tandem"


def test_a_kink_turn_needs_both_boxes_conserved():
    snorna = "GGCAC" + "AUGAUGA" + "CA" * 22 + "UCUGA" + "UGCC"
    assert kink_turn_bits(sequence(snorna).codes) == pytest.approx(0.895 + 11 * 1.895 + 4 * 1.8, abs=0.05)
    assert kink_turn_bits(Alignment.of("x", "ab", [snorna, snorna.replace("UGAUGA", "CCCCCC")]).codes) == 0


def test_a_short_stem_loop_counts_within_long_structureless_flanks():
    random = np.random.default_rng(8)
    family = new_family("." * 90 + "(((((((....)))))))" + "." * 90, random)
    members = alignment_of("x", descendants(family, family.ancestor, 12, 0.5, random))
    rows = [members.text(row) for row in range(12)]
    folded = [
        fold_sensitive(Alignment.of(name, [name], [row.replace("-", "")]))
        for name, row in zip(members.names, rows, strict=True)
    ]
    (cluster,) = with_evidence(
        [AlignedCluster(1, list(members.names), rows, "." * members.width, [], 0.5, 1.0)], folded
    )
    assert cluster.evidence.is_structured
    assert cluster.evidence.score > structure_score(fold_windows(scored_alignment(members.rows)), is_cluster=True) + 1
