import shutil
from functools import cache

import pytest


@pytest.fixture(scope="session")
def prepared(ncclust, test_data, tmp_path_factory):
    """The inputs of `refine` for a method: clusters, neighbours and folded alignments."""

    @cache
    def prepare(method, alignments=test_data / "alignments.sto"):
        folder = tmp_path_factory.mktemp(method)
        clusters, graph, folded, features = (folder / name for name in ("clusters", "graph", "folded", "features"))
        ncclust("fold", alignments, "--method", method, "--out", folded)
        ncclust("encode-structures", folded, "--out", features)
        ncclust("neighbours", features, "--out", graph)
        ncclust("cluster", graph, "--out", clusters)
        return clusters, graph, folded

    return prepare


@pytest.fixture
def without_infernal(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))


@pytest.fixture
def failing_cmbuild(tmp_path, monkeypatch):
    """Put a cmbuild on the PATH that fails its first few calls, and is the real one afterwards."""

    def install(failures):
        folder = tmp_path / "bin"
        folder.mkdir()
        (folder / "cmbuild").write_text(
            f"#!/bin/sh\necho >> '{folder}/calls'\n"
            f"[ $(wc -l < '{folder}/calls') -le {failures} ] && echo 'no room' >&2 && exit 3\n"
            f"exec '{shutil.which('cmbuild')}' \"$@\"\n"
        )
        (folder / "cmbuild").chmod(0o755)
        monkeypatch.setenv("PATH", str(folder), prepend=":")

    return install
