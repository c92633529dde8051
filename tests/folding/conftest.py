import itertools

import pytest

from ncclust.formats.folded import read_folded


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file of the given name."""

    def save(content, name="input"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def fold(ncclust, tmp_path):
    """Run `ncclust fold`, and read its result. What it dropped is in dropped.tsv."""
    numbers = itertools.count()

    def run(*words):
        out = tmp_path / f"folded-{next(numbers)}.sto"
        ncclust("fold", *words, "--out", out, "--dropped", tmp_path / "dropped.tsv")
        return read_folded([out])

    return run


@pytest.fixture
def dropped(table, tmp_path):
    return lambda: {row["id"]: row["reason"] for row in table(tmp_path / "dropped.tsv")}


@pytest.fixture(scope="session")
def structures():
    """Every nested structure on positions start..stop, as a list of pairs."""

    def enumerate_all(start, stop, allowed):
        if start >= stop:
            yield []
            return
        yield from enumerate_all(start + 1, stop, allowed)
        for right in range(start + 1, stop):
            if (start, right) in allowed:
                for inner in enumerate_all(start + 1, right, allowed):
                    for rest in enumerate_all(right + 1, stop, allowed):
                        yield [(start, right), *inner, *rest]

    return enumerate_all
