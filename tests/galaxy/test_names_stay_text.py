"""A dataset's name does nothing in a command, and appears as typed in the tables and in both reports."""

import csv
import re

from playwright.sync_api import expect

from deploy.client import History, read_dataset


def awkward_names(trace):
    return [
        f"it's $(touch {trace}) `touch {trace}`",
        "<script>document.title='taken'</script> \"liver\"",
        "**bold** [link](x) | _a_ \\ é ${b} #if",
        "--out x",
    ]


def rows(text):
    return list(csv.reader(text.splitlines(), delimiter="\t"))


def check_reports(page, galaxy, results, names, folder):
    saved = folder / "report.html"
    saved.write_text(read_dataset(galaxy, results["page"]))
    for address in (f"/datasets/{results['report']}/report", saved.as_uri()):
        page.goto(address)
        for name in names:
            expect(page.locator("body")).to_contain_text(name)
        assert page.title() != "taken"


def test_samples_in_a_collection(galaxy, page, test_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("n")
    names = awkward_names(folder / "x")
    history = History(galaxy, "Awkward sample names")
    samples = history.upload_list("samples", dict(zip(names, sorted(test_data.glob("*_[12].bed")), strict=True)))
    history.wait()
    results = history.run_tool("ncclust_blockclust", {"files": samples, "advanced|drawn_clusters": 0})

    assert rows(read_dataset(galaxy, results["counts"]))[0] == ["id", *names[:3], "'--out x"]
    check_reports(page, galaxy, results, names, folder)
    assert not (folder / "x").exists()


def test_alignments_as_datasets(galaxy, page, test_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("n")
    names = awkward_names(folder / "x")
    history = History(galaxy, "Awkward alignment names")
    records = re.sub("#=GF ID .*\n", "", (test_data / "alignments.sto").read_text()).split("//\n")
    files = []
    for family, name in enumerate(names):  # each name then stands for a cluster, even in the short report
        (folder / "unnamed.sto").write_text("".join(f"{record}//\n" for record in records[6 * family :][:6]))
        files.append(history.upload(folder / "unnamed.sto", name))
    results = history.run_tool("ncclust_rnascclust", {"files": files, "advanced|drawn_clusters": 0})

    ids = [row[0] for row in rows(read_dataset(galaxy, results["clusters"]))[1:]]
    assert [item[:-2] for item in ids[::6]] == [*names[:3], "'--out x"]
    check_reports(page, galaxy, results, names, folder)
    assert not (folder / "x").exists()
