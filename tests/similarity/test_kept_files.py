import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from ncclust.similarity.io.feature_file import read_features

VERSION_1 = Path(__file__).parents[1] / "format-1"


def altered(source, target, header=None, **arrays):
    with np.load(source) as stored:
        members = dict(stored) | arrays
    members["header"] = np.frombuffer(
        json.dumps(json.loads(members["header"].tobytes()) | (header or {})).encode(), "u1"
    )
    np.savez(target, **members)
    return target


@pytest.mark.parametrize("method", ["sensitive", "published"])
def test_version_1_features_open_whole(ncclust, table, tmp_path, method):
    path = VERSION_1 / f"structures-{method}.npz"
    features = read_features(path)
    assert (features.method, len(features.ids), features.intervals[0]) == (method, 4, ("chr1", 1000, 1024, "+"))
    ncclust("neighbours", path, "--out", tmp_path / "graph", "--table", tmp_path / "table", "--neighbours", 1)
    nearest = [features.ids.index(row["neighbour"]) for row in table(tmp_path / "table")]
    assert nearest == [1, 0, 3, 2]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"header": {"format_version": 99}}, "needs a newer ncclust"),
        ({"header": {"kind": "model"}}, "ncclust encode-structures"),
        ({"columns_offsets": np.array([0, 1, 2, 3, 10**9])}, "not a whole features file"),
        ({"columns": np.array([print], object)}, "not a whole features file"),
    ],
)
def test_unusable_feature_files_are_refused(refusal, tmp_path, change, cause):
    path = altered(VERSION_1 / "structures-sensitive.npz", tmp_path / "features.npz", **change)
    assert cause in refusal("neighbours", path, "--out", tmp_path / "graph")


@pytest.mark.parametrize("similarities", [np.ones((4, 3, 1), "f4"), np.ones((4, 2), "f4"), np.ones((4, 3), "c8")])
def test_ill_fitting_similarities_are_refused(ncclust, refusal, tmp_path, similarities):
    ncclust("neighbours", VERSION_1 / "structures-published.npz", "--out", tmp_path / "graph")
    path = altered(tmp_path / "graph", tmp_path / "altered.npz", similarities=similarities)
    assert "similarities do not match" in refusal("cluster", path, "--out", tmp_path / "clusters")


def test_cut_files_and_text_are_refused(refusal, test_data, tmp_path):
    path, out = tmp_path / "features", ["--out", tmp_path / "graph"]
    path.write_bytes((VERSION_1 / "structures-sensitive.npz").read_bytes()[:-40])
    assert "not a whole features file" in refusal("neighbours", path, *out)
    assert "not a features file" in refusal("neighbours", test_data / "alignments.sto", *out)


def test_a_damaged_array_header_is_refused(refusal, tmp_path):
    with zipfile.ZipFile(tmp_path / "features", "w") as archive:
        archive.writestr("header.npy", b"\x93NUMPY\x01\x00\x0b\x00{'shape': (")
    assert "not a whole features file" in refusal("neighbours", tmp_path / "features", "--out", tmp_path / "graph")


def test_shards_must_be_distinct_and_alike(refusal, tmp_path):
    sensitive, published = (VERSION_1 / f"structures-{method}.npz" for method in ("sensitive", "published"))
    assert "in two feature files" in refusal("neighbours", sensitive, sensitive, "--out", tmp_path / "graph")
    assert "different methods" in refusal("neighbours", sensitive, published, "--out", tmp_path / "graph")


def test_the_graph_folds_and_clusters_of_version_1_go_on(ncclust, table, tmp_path):
    names = "structure_clusters.tsv", "structure_graph.npz", "folded.sto"
    clusters, graph, folded = (VERSION_1.with_name("release-1.0.0") / name for name in names)
    ncclust("cluster", graph, "--out", tmp_path / "anew")
    ncclust("refine", clusters, graph, folded, "--out", tmp_path / "final", "--summary", tmp_path / "summary")
    for name in ("anew", "final"):
        assert [row["cluster"] for row in table(tmp_path / name)] == [row["cluster"] for row in table(clusters)]
    assert [row["covariation"] for row in table(tmp_path / "summary")] == ["supported"] * 5
