"""Writing results so that they appear together and whole, or not at all."""

import shutil
import tempfile
from pathlib import Path
from types import TracebackType

from ncclust.support.errors import UsageError


class Outputs:
    """Hands out draft paths, and moves the drafts into place, in order, once the command has succeeded."""

    def __init__(self) -> None:
        self._drafts: dict[Path, Path] = {}
        self._scratch: dict[Path, Path] = {}
        self._outdated: list[Path] = []

    def file(self, path: Path) -> Path:
        """Where to write what will become `path`. A draft that is never written removes an earlier run's file."""
        if path.is_char_device() or path.is_fifo():
            return path
        if path.is_dir():
            raise UsageError(f"{path} is a folder; name a file to write")
        return self._draft(path.resolve())

    def folder(self, path: Path, replacing: str) -> Path:
        """An empty folder whose files will join `path`, in place of an earlier run's that match the glob."""
        if path.exists() and not path.is_dir():
            raise UsageError(f"{path} is a file; name a folder to write to")
        draft = self._draft(path.resolve())
        draft.mkdir()
        self._outdated.extend(old for old in path.glob(replacing) if old.is_file())
        return draft

    def _draft(self, final: Path) -> Path:
        if final in self._drafts:
            raise UsageError(f"{final} is named for two outputs")
        # On the same file system as the result, so that the move is atomic.
        home = next(folder for folder in (final, *final.parents) if folder.is_dir())
        if home not in self._scratch:
            self._scratch[home] = Path(tempfile.mkdtemp(prefix=".ncclust-unfinished-", dir=home))
        self._drafts[final] = self._scratch[home] / f"{len(self._drafts)}.partial"
        return self._drafts[final]

    def __enter__(self) -> "Outputs":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        try:
            if error is None:
                for old in self._outdated:
                    old.unlink(missing_ok=True)
                for final, draft in self._drafts.items():
                    _publish(draft, final)
        finally:
            for folder in self._scratch.values():
                shutil.rmtree(folder, ignore_errors=True)


def _publish(draft: Path, final: Path) -> None:
    if draft.is_dir():
        final.mkdir(parents=True, exist_ok=True)
        for child in draft.iterdir():
            _publish(child, final / child.name)
    elif draft.exists():
        final.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(final)
    else:
        final.unlink(missing_ok=True)
