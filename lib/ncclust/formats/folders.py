"""A folder as an input."""

import os
from pathlib import Path

from ncclust.formats.runs import RUN_FILE


def files_under(folder: Path) -> list[Path]:
    """In name order, without hidden ones or the result folders of earlier runs."""
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name for name in folders if not name.startswith(".") and not Path(parent, name, RUN_FILE).exists()
        ]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(files)
