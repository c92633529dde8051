"""A workflow stores the value of every field, so it is checked against the wrappers' defaults."""

import json

import pytest
from galaxy.tool_util.parser import get_tool_source
from galaxy.tool_util.parser.xml import XmlInputSource

from deploy import WORKFLOWS, WRAPPERS

TOOLS = {source.parse_id(): source for source in map(get_tool_source, WRAPPERS)}
SET_ON_PURPOSE = {("ncclust_sequences", "flank"), ("ncclust_report", "extras")}


def default(field):
    match field.get("type"):
        case "boolean":
            return field.get_bool("checked", False)
        case "select":
            return next((value for _, value, selected in field.parse_static_options() if selected), None)
        case "float":
            return str(float(field.get("value")))
    return field.get("value")


def stored_values(form, state):
    """Each field of the form, with the value that a step stores for it."""
    for element in form:
        if element.tag == "param":
            field = XmlInputSource(element)
            yield field, state[field.parse_name()]
        elif element.tag in ("section", "conditional"):
            yield from stored_values(element, state[element.get("name")])
        elif element.tag == "repeat":
            yield from stored_values(element, state[element.get("name")][0])
        elif element.tag == "when" and element is form.findall("when")[state["__current_case__"]]:
            yield from stored_values(element, state)


@pytest.mark.parametrize("path", sorted(WORKFLOWS.glob("*.ga")), ids=lambda path: path.stem)
def test_steps_keep_the_defaults(path):
    steps = json.loads(path.read_text())["steps"]
    for step in (step for step in steps.values() if step["type"] == "tool"):
        tool = TOOLS[step["tool_id"]]
        assert step["tool_version"] == tool.parse_version()
        for field, value in stored_values(tool.root.find("inputs"), json.loads(step["tool_state"])):
            place = step["tool_id"], field.parse_name()
            assert value in (default(field), {"__class__": "ConnectedValue"}) or place in SET_ON_PURPOSE, place
