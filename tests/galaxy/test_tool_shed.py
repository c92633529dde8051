"""The suite goes up to a Tool Shed, and from there into a Galaxy that has no other copy."""

from pathlib import Path

import pytest
from bioblend.toolshed import ToolShedInstance

from deploy import WORKFLOWS, WRAPPERS
from deploy.client import History, read_dataset
from deploy.local_galaxy import running_galaxy
from deploy.tool_shed import REPOSITORY, publish, running_tool_shed


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("shed")


@pytest.fixture(scope="module")
def installed(folder):
    name, owner = REPOSITORY["name"], REPOSITORY["owner"]
    with running_tool_shed(folder / "shed") as shed:
        publish(shed)
        (revision,) = ToolShedInstance(shed.url).repositories.get_ordered_installable_revisions(name, owner)
        with running_galaxy(folder / "galaxy", shed_url=shed.url) as galaxy:
            assert suite_tools(galaxy) == {}
            galaxy.toolshed.install_repository_revision(shed.url, name, owner, revision)
            yield galaxy


def suite_tools(galaxy):
    """Full ids by short ones."""
    return {tool["id"].split("/")[-2]: tool["id"] for tool in galaxy.tools.get_tools() if "ncclust" in tool["id"]}


def test_every_tool_and_workflow_arrives(installed, folder):
    assert set(suite_tools(installed)) == {f"ncclust_{wrapper.stem}" for wrapper in WRAPPERS}
    assert {path.name for path in folder.glob("galaxy/**/workflows/*.ga")} == {p.name for p in WORKFLOWS.glob("*.ga")}


def test_blockclust_runs_the_installed_code_and_model(installed, folder, test_data):
    history = History(installed, "BlockClust from the Tool Shed")
    inputs = {"files": [history.upload(test_data / "reads.bam")]}
    results = history.run_tool(suite_tools(installed)["ncclust_blockclust"], inputs)
    assert read_dataset(installed, results["loci"]).count("\tmiRNA\t") >= 27

    job = installed.jobs.show_job(installed.datasets.show_dataset(results["loci"])["creating_job"])
    library = Path(job["command_line"].split("PYTHONPATH='")[1].split("'")[0])
    assert library.resolve().is_relative_to(folder)
    assert (library / "ncclust" / "__main__.py").exists()


def test_rnascclust_workflow_runs(installed, test_data):
    history = History(installed, "RNAscClust from the Tool Shed")
    results = history.run_workflow("rnascclust", {"Alignments": history.upload(test_data / "alignments.sto")})
    sizes = [
        line.split("\t")[1] for line in read_dataset(installed, results["Summary of the clusters"]).splitlines()[1:]
    ]
    assert sizes == ["6"] * 5
