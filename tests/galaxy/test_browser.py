"""A new user's first minutes, in Chromium, on a server that shows datasets as a default Galaxy does."""

import re

import pytest
from playwright.sync_api import expect

from deploy import WORKFLOWS
from deploy.client import read_dataset
from deploy.serve import EXAMPLE_HISTORY

ALL_LOADED = """selector => {
    const figures = [...document.querySelectorAll(selector)];
    return figures.length >= 5 && figures.every(figure => figure.complete && figure.naturalWidth > 300);
}"""


@pytest.fixture(scope="module")
def examples(galaxy):
    (history,) = galaxy.histories.get_histories(name=EXAMPLE_HISTORY)
    return history["id"]


def choose(page, field, dataset):
    element = page.locator(f"#form-element-{field}")
    element.locator(".multiselect__select").first.click()
    element.locator(".multiselect__option", has_text=dataset).first.click()
    page.keyboard.press("Escape")
    expect(element.locator(".multiselect__tags")).to_contain_text(dataset)


def test_workflows_are_imported(galaxy):
    assert len({workflow["name"] for workflow in galaxy.workflows.get_workflows()}) == len(list(WORKFLOWS.glob("*.ga")))


def test_from_form_to_both_reports(galaxy, page, examples, tmp_path):
    page.goto(f"/history/set_as_current?id={examples}")
    page.goto("/?tool_id=ncclust_blockclust")
    expect(page.locator("#form-element-files .multiselect__tags")).to_contain_text("reads.bam")
    choose(page, "annotation", "annotation.gff3")
    page.locator("#execute").first.click()

    report = page.locator(".content-item[data-state=ok]", has_text=re.compile(r"\bReport \(")).first
    report.locator(".display-btn").click()
    expect(page.locator("#center")).to_contain_text("82 on a known gene")
    page.wait_for_function(ALL_LOADED, arg=".markdown-wrapper img")

    (full,) = galaxy.datasets.get_datasets(history_id=examples, extension="html", limit=1)
    saved = tmp_path / "report.html"
    saved.write_text(read_dataset(galaxy, full["id"]))
    tab, requested = page.context.new_page(), []
    tab.on("request", lambda request: requested.append(request.url))
    tab.goto(saved.as_uri())
    tab.wait_for_function(ALL_LOADED, arg="img")
    assert [url for url in requested if not url.startswith("data:")] == [saved.as_uri()]
