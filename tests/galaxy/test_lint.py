"""planemo's linters pass without warnings."""

from deploy import WORKFLOWS

STRICT = ("--report_level", "warn", "--fail_level", "warn")


def test_tools(planemo):
    planemo("lint", *STRICT, "tools")


def test_tool_shed_repository(planemo):
    # The first skipped check asks the public Tool Shed; the second judges the name of the checkout's folder.
    planemo("shed_lint", *STRICT, "--ensure_metadata", "--skip", "version_bumped,shed_remote_repository_url", ".")


def test_workflows(planemo):
    planemo("workflow_lint", *STRICT, "--iwc", WORKFLOWS)
