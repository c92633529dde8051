import gzip
import re

import numpy as np
import pytest

from ncclust.support.io.fields import read_fields
from ncclust.support.io.text import numbered_lines


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_long_reading_says_how_far_it_is(pack, tmp_path, monkeypatch, capsys):
    path = tmp_path / "genes"
    path.write_bytes(pack(b"".join(b"%d\n" % n for n in np.random.default_rng(1).integers(10**15, size=200_000))))
    monkeypatch.setattr("ncclust.support.progress.SECONDS_BETWEEN_UPDATES", -1)
    assert sum(1 for _ in numbered_lines(path)) == 200_000
    shares = list(map(int, re.findall(r"reading genes: (\d+)%", capsys.readouterr().err)))
    assert shares == sorted(shares)
    assert shares[0] < 50 < shares[-1]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("divider", "\t ,;")
def test_fields_are_those_of_a_plain_split(ending, divider, tmp_path):
    random = np.random.default_rng(1)
    rows = [["".join(random.choice(list("a0|é!"), size)) for size in random.integers(1, 20, 4)] for _ in range(50)]
    (tmp_path / "in").write_bytes(ending.join(map(divider.join, rows)).encode())
    (fields,) = read_fields(tmp_path / "in", 4)
    assert [[fields.text(column, row) for column in range(4)] for row in range(len(fields))] == rows
    assert fields.lines.tolist() == list(range(1, 51))
