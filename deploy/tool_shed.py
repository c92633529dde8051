"""A Tool Shed from the `galaxy-tool-shed` package, and the suite's upload to it."""

import json
import secrets
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests
import yaml

from deploy import ROOT
from deploy.local_galaxy import sqlite_database
from deploy.services import LOOPBACK, environment, free_port, is_listening, service

REPOSITORY: dict[str, Any] = yaml.safe_load((ROOT / ".shed.yml").read_text())
EMAIL = "owner@example.org"


@dataclass(frozen=True)
class ToolShed:
    url: str
    folder: Path
    admin_key: str

    def post(self, path: str, **fields: str) -> None:
        requests.post(f"{self.url}/api/{path}", json=fields, headers={"x-api-key": self.admin_key}).raise_for_status()


@contextmanager
def running_tool_shed(folder: Path) -> Iterator[ToolShed]:
    (folder / "uploads").mkdir(parents=True)
    port = free_port()
    shed = ToolShed(f"http://{LOOPBACK}:{port}", folder, secrets.token_hex())
    settings = {
        "admin_users": EMAIL,
        "bootstrap_admin_api_key": shed.admin_key,
        "config_hg_for_dev": True,
        "database_connection": sqlite_database(folder / "shed.sqlite"),
        "file_path": str(folder / "repositories"),
        "hgweb_config_dir": str(folder),
        "id_secret": secrets.token_hex(16),
        "new_file_path": str(folder / "uploads"),
        "tool_shed_url": shed.url,
    }
    config = folder / "tool_shed.yml"
    config.write_text(json.dumps({"tool_shed": settings}, indent=2))
    command = ("uvicorn", "--factory", "tool_shed.webapp.fast_factory:factory", "--host", LOOPBACK, "--port", str(port))
    with service(command, folder / "shed.log", environment(TOOL_SHED_CONFIG_FILE=config), lambda: is_listening(port)):
        yield shed


def publish(shed: ToolShed) -> None:
    """Upload what `.shed.yml` lists, with the command that a maintainer uses for a public Tool Shed."""
    password = secrets.token_hex()
    shed.post("users", username=REPOSITORY["owner"], email=EMAIL, password=password)
    for category in REPOSITORY["categories"]:
        shed.post("categories", name=category, description=category)
    key = requests.get(f"{shed.url}/api/authenticate/baseauth", auth=(EMAIL, password)).json()["api_key"]
    config = shed.folder / "planemo.yml"
    config.write_text(json.dumps({"sheds": {"local": {"url": shed.url, "key": key}}}))
    variables = environment(PLANEMO_GLOBAL_CONFIG_PATH=config, PLANEMO_GLOBAL_WORKSPACE=shed.folder / "planemo")
    subprocess.run(("planemo", "shed_create", "--shed_target", "local", ROOT), env=variables, check=True)
