from itertools import product

import numpy as np
import pytest

from ncclust.structures.alignment import CODE_OF_LETTER
from ncclust.structures.motifs import short_hairpins
from ncclust.structures.motifs.short_hairpins import shared_hairpins
from ncclust.structures.msa.aligned_cluster_files import read_aligned_clusters
from simulator.families import with_hairpin


def peaks(count, random, composition=(0.3, 0.18, 0.18, 0.34)):
    return ["".join(random.choice(list("ACGU"), random.integers(30, 70), p=composition)) for _ in range(count)]


def test_a_hairpin_too_short_for_links_becomes_a_cluster_cut_to_it(ncclust, table, tmp_path):
    random = np.random.default_rng(1)
    sequences, true = peaks(500, random), {}
    for number in range(40):
        sequences[number], true[f"p{number}"] = with_hairpin(sequences[number], "RYR", random)
    (tmp_path / "in.fa").write_text("".join(f">p{number}\n{text}\n" for number, text in enumerate(sequences)))
    ncclust("rnascclust", tmp_path / "in.fa", "--out", tmp_path / "out", "--markdown", tmp_path / "short.md")
    cluster = read_aligned_clusters([tmp_path / "out" / "alignments"])[0]
    parts = dict(zip(cluster.members, cluster.parts, strict=True))
    right = sum(np.abs(np.subtract(parts[name], true[name])).max() <= 2 for name in parts.keys() & true.keys())
    assert right >= max(28, 0.75 * len(parts))
    assert "((((...))))" in cluster.structure
    assert (cluster.covarying, cluster.evidence.covariation) == ([], "not tested")
    (summary,) = [row for row in table(tmp_path / "out" / "cluster_summary.tsv") if row["cluster"] == "1"]
    assert summary["structure_fdr"] == "" and not cluster.evidence.is_structured
    assert "1 cluster of short hairpins" in (short := (tmp_path / "short.md").read_text().replace("*", ""))
    assert "0 structured clusters" in short and "above what chance explains" not in short

    run = tmp_path / "out"
    for inputs in ([run], [run / "clusters.tsv", run / "graph.npz", run / "folded.sto"]):
        ncclust("refine", *inputs, "--out", tmp_path / "again.tsv", "--stockholm", tmp_path / "again.sto")
        assert table(tmp_path / "again.tsv") == table(run / "clusters.tsv")
        assert read_aligned_clusters([tmp_path / "again.sto"])[0] == cluster


def test_two_elements_give_two_clusters():
    random = np.random.default_rng(2)
    sequences = peaks(400, random)
    sequences[:60] = [with_hairpin(sequences[n], ("CNGG", "CAGUGN")[n % 2], random)[0] for n in range(60)]
    found = [[member % 2 for member in members if member < 60] for members in shared_hairpins(sequences)]
    assert sorted(map(set, found), key=min) == [{0}, {1}]
    assert min(map(len, found)) >= 20


@pytest.mark.parametrize(
    "changed",
    [
        lambda text, random: text,
        lambda text, random: peaks(1, random, (0.47, 0.03, 0.03, 0.47))[0],
        lambda text, random: text[:15] + "AU" * random.integers(6, 12) + text[15:],
        lambda text, random: text[:15] + "CAGAUGCCAUACGGCAUGAC" + text[15:],
        lambda text, random: text[:15] + "CAUACG" + text[15:],
        lambda text, random: with_hairpin(text, "GNRA", random)[0],
        lambda text, random: with_hairpin(text, "NNNN", random)[0],
        lambda text, random: "N" * len(text),
    ],
    ids=["random", "AU-rich", "repeat", "copies", "no stem", "common tetraloop", "any loop", "unknown bases"],
)
def test_what_is_no_shared_hairpin_gives_no_cluster(changed):
    random = np.random.default_rng(3)
    sequences = peaks(600, random)
    assert not list(shared_hairpins([changed(text, random) for text in sequences[:200]] + sequences[200:]))


def test_counts_by_key_match_a_plain_search():
    text = peaks(1, np.random.default_rng(4))[0].join(peaks(25, np.random.default_rng(5)))
    codes = CODE_OF_LETTER.take(np.frombuffer(f"{'N' * 20}{text}{'N' * 20}".encode(), np.uint8))
    loops = short_hairpins._loops(codes, np.array([20]), np.array([len(text)]), 3)
    pairs, bases = short_hairpins.PAIRS, ("ACGU", "AG", "CU", *"ACGU")
    hairpins = []
    for start, stem in zip(loops.starts, loops.stems, strict=True):
        outer = [left + right for left, right in zip(text[:start][::-1], text[start + 5 : start + 15], strict=False)]
        end = next((step for step, pair in enumerate(outer) if pair not in pairs), None)
        assert stem == sum(pair in pairs[:4] for pair in outer[:end])
        if stem >= 1:
            hairpins.append((text[start] + text[start + 4], *text[start + 1 : start + 4]))
    closings = pairs, ("CG", "UA", "UG"), ("GC", "AU", "GU"), *[(pair,) for pair in pairs]
    plain = [
        sum(all(part in allowed for part, allowed in zip(hairpin, key, strict=True)) for hairpin in hairpins)
        for key in product(closings, bases, bases, bases)
    ]
    keys, counts, _ = short_hairpins._by_key(loops, loops.stems >= 1, loops.stems)
    assert dict(zip(keys, counts, strict=True)) == {key: count for key, count in enumerate(plain) if count >= 8}
