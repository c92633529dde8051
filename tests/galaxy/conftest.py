"""One Galaxy serves all tests, but for the Tool Shed's, which needs one without the suite."""

import shutil
import subprocess

import pytest
from bioblend.galaxy import GalaxyInstance
from playwright.sync_api import expect, sync_playwright

from deploy import ROOT
from deploy.serve import served_suite
from deploy.services import environment

CHROMIUM_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
BROWSER_PATIENCE_MS = 300_000


def pytest_addoption(parser):
    parser.addoption("--galaxy", nargs=2, metavar=("URL", "KEY"), help="use a running `python -m deploy.serve`")


@pytest.fixture(scope="session")
def galaxy(request, tmp_path_factory):
    """The server that the README's command starts."""
    if address := request.config.getoption("--galaxy", None):
        yield GalaxyInstance(*address)
    else:
        with served_suite(tmp_path_factory.mktemp("galaxy")) as server:
            yield server


@pytest.fixture(scope="session")
def planemo(tmp_path_factory):
    """Run a planemo command that must succeed or, if it is to write a `result`, get that far."""
    home = tmp_path_factory.mktemp("planemo")
    variables = environment(
        PLANEMO_GLOBAL_CONFIG_PATH=home / "config.yml", PLANEMO_GLOBAL_WORKSPACE=home, GALAXY_TEST_NO_CLEANUP="1"
    )

    def run(*words, result=None):
        done = subprocess.run(["planemo", *words], cwd=ROOT, env=variables, text=True, capture_output=True)
        assert result.exists() if result else done.returncode == 0, done.stdout + done.stderr

    return run


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_OFFLINE)


@pytest.fixture
def page(chromium, galaxy):
    """A browser tab at Galaxy, which reaches no other host."""
    with chromium.new_context(base_url=galaxy.base_url, viewport={"width": 1400, "height": 1000}) as context:
        context.set_default_timeout(BROWSER_PATIENCE_MS)
        expect.set_options(timeout=BROWSER_PATIENCE_MS)
        context.route(lambda url: not url.startswith((galaxy.base_url, "file:")), lambda route: route.abort())
        context.route("**/citations", lambda route: route.fulfill(json=[]))  # Galaxy would look them up at doi.org
        yield context.new_page()
