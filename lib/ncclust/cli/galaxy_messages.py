"""A job's messages in the words of its Galaxy form: fields and dataset names in place of flags and paths.

The wrappers link each dataset as inputs/FIELD/NUMBER/NAME, and pass inputs/FIELD if a field that is needed is empty.
"""

import html
import io
import re
import string
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import redirect_stderr
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

EMPTY_FIELD, LINK = re.compile(r"inputs/[\w-]+"), re.compile(r"inputs/[\w-]+/\d+/.+")
PREFIX, ERROR = "ncclust: ", "ncclust: error: "
PAGE = "report.html"
FLAG = r"(?P<verb>\b(?:give|use) )?(?<![\w'\"-])--(?P<flag>[a-z][\w-]*)(?P<value> \w+)?"
_RUNNING: list["Form"] = []  # the form of the job that runs, if any


@dataclass(frozen=True)
class Field:
    label: str
    section: str
    kind: str
    choices: Mapping[str, str]


def run_job(main: Callable[[Sequence[str]], int], words: Sequence[str], tools: Path) -> int:
    """Galaxy shows only the first 255 characters of a job's messages, so its outcome goes first."""
    form, log = Form(tools, words), io.StringIO()
    if empty := next(filter(EMPTY_FIELD.fullmatch, words), None):
        return _fail(f"{form.field(Path(empty).name).label}: choose a dataset. This field is needed.", words, 2)
    _RUNNING.append(form)
    try:
        with redirect_stderr(log):
            status = main(words)
        if status:
            error = next(line for line in reversed(log.getvalue().splitlines()) if line.startswith(ERROR))
            return _fail(form.failure(error.removeprefix(ERROR)), words, status)
        return status
    finally:
        _RUNNING.pop()
        lines = [line.removeprefix(PREFIX) for line in log.getvalue().splitlines() if not line.startswith(ERROR)]
        for line in lines[-1:] + lines[:-1]:
            print(form.reworded(line), file=sys.stderr)


def in_the_forms_words(text: str) -> str:
    """For the report of a job. At a shell, the text stays as it is."""
    return _RUNNING[-1].reworded(text) if _RUNNING else text


def _fail(message: str, words: Sequence[str], status: int) -> int:
    """Users open the report first, so both of its forms say why there is none."""
    print(message, file=sys.stderr)
    if "--markdown" in words:
        plain = "".join(f"\\{symbol}" if symbol in string.punctuation else symbol for symbol in message)
        Path(words[words.index("--markdown") + 1]).write_text(f"# The job failed\n\n{plain}\n", encoding="utf-8")
        page = f'<!DOCTYPE html><meta charset="utf-8"><h1>The job failed</h1><p>{html.escape(message)}</p>'
        Path(PAGE).write_text(page, encoding="utf-8")
    return status


class Form:
    def __init__(self, tools: Path, words: Sequence[str]) -> None:
        files = {path.stem: ElementTree.parse(path).getroot() for path in sorted(tools.glob("*.xml"))}
        macros = {macro.attrib["name"]: macro for root in files.values() for macro in root.iter("xml")}
        # A message may name another tool's option, but this tool's fields come last and win.
        forms = [*files.values(), files[words[0].replace("-", "_")]]
        self._fields = {
            name: field for root in forms for inputs in root.iter("inputs") for name, field in _fields(inputs, macros)
        }
        self._links = sorted(filter(LINK.fullmatch, words), key=len, reverse=True)

    def field(self, name: str) -> Field:
        return self._fields.get(name.replace("-", "_")) or Field(name.replace("-", " "), "", "", {})

    def failure(self, message: str) -> str:
        """From "PATH, place: problem; remedy" to the field, the dataset, the remedy and then the cause."""
        link = next((link for link in self._links if message.startswith(link)), "")
        rest = re.sub(r" \(see ncclust [\w-]+ --help\)$", "", message.removeprefix(link)).lstrip(",:/ ")
        problem, _, remedy = rest.partition("; ")
        parts = [remedy, f"cause: {problem}"] if remedy else [problem]
        text = " ".join(_sentence(self.reworded(part)) for part in parts)
        return f"{self._dataset(link)}: {text}" if link else text

    def reworded(self, text: str) -> str:
        """In one pass, so that a dataset's name stays as it is."""
        pattern = "|".join([*map(re.escape, self._links), FLAG])
        return re.sub(pattern, lambda found: self._option(found) if found["flag"] else self._dataset(found[0]), text)

    def _dataset(self, link: str) -> str:
        _, field, _, name = link.split("/", 3)
        return f"{self.field(field).label} “{name}”"

    def _option(self, found: re.Match[str]) -> str:
        field, following = self.field(found["flag"]), found["value"] or ""
        name, verb = f"“{field.label}”", {"boolean": "switch on ", "data": "give "}.get(field.kind, "set ")
        if choice := field.choices.get(following.strip()):
            name, verb, following = f"“{field.label}: {choice}”", "choose ", ""
        if not found["verb"]:
            return name + following
        return verb + name + (f" (under {field.section})" if field.section else "") + following


def _sentence(text: str) -> str:
    return f"{text}." if text.startswith("ncclust ") else f"{text[:1].upper()}{text[1:]}."


def _fields(
    parent: ElementTree.Element, macros: Mapping[str, ElementTree.Element], section: str = ""
) -> Iterator[tuple[str, Field]]:
    """Each field under `parent`, by its name and by its flag."""
    for element in parent:
        if label := element.get("label"):
            choices = {option.attrib["value"]: option.text or "" for option in element.iter("option")}
            for name in filter(None, (element.get("name"), element.get("argument"))):
                yield name.lstrip("-").replace("-", "_"), Field(label, section, element.get("type", ""), choices)
        elif element.tag == "expand":
            macro = macros[element.attrib["macro"]]
            yield from _fields(macro, macros, section)
            yield from _fields(element, macros, next((part.attrib["title"] for part in macro.iter("section")), section))
        else:
            yield from _fields(element, macros, element.get("title", section))
