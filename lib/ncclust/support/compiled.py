"""The decorator of every compiled kernel, and the cache that lets later runs skip compilation."""

import functools
import hashlib
import os
import re
import stat
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, event
from numba.core.runtime import rtsys

from ncclust.support.progress import say, working_on

LIBRARY = Path(__file__).parents[2]
# Galaxy gives each job its own HOME and TMPDIR, so only fixed folders outlive a job.
SHARED_FOLDERS = (Path("/var/tmp"), Path("/tmp"))
# Parsing would add a tenth of a second to each start, and the linter allows imports in these forms only.
IMPORT = re.compile(r"^(?:from|import) (ncclust[\w.]*)(?: import (\([^)]*|.*))?", re.MULTILINE)
NUMBAS_LOCATORS = "UserProvidedCacheLocator,InTreeCacheLocator,UserWideCacheLocator"  # for other packages' kernels


def compiled(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """numba's njit: cached, without the GIL, and with numpy's rules for division, which let loops vectorise."""
    if function is None:
        return functools.partial(compiled, **options)
    kernel = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    kernel._cache = KernelCache(function)
    return kernel


class KernelCache(caching.FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba would first import its whole compiler, a quarter of a start. Cached code needs only its runtime."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def private_folder(parent: Path) -> Path | None:
    """This user's folder under `parent`. The cache holds machine code, so nobody else may be able to write there."""
    folder = parent / f"ncclust-kernels-{os.getuid()}"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
    except OSError:
        return None
    is_private = found.st_mode == stat.S_IFDIR | 0o700 and found.st_uid == os.getuid()
    return folder if is_private else None


@functools.cache
def cache_folder() -> Path:
    if chosen := numba.config.CACHE_DIR:
        try:
            Path(chosen).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=chosen).close()
            return Path(chosen)
        except OSError as error:
            say(f"NUMBA_CACHE_DIR is not used: {chosen}: {error.strerror}")
    return next(filter(None, map(private_folder, SHARED_FOLDERS)), None) or Path(tempfile.mkdtemp())


@functools.cache
def _source_digest(module: str) -> bytes:
    """Covers the modules that this one imports, since their kernels and constants are compiled into its own."""
    path = LIBRARY.joinpath(*module.split(".")).with_suffix(".py")
    if not path.is_file():  # a package, or a name within a module
        return b""
    source = path.read_text(encoding="utf-8")
    imported = []
    for parent, names in IMPORT.findall(source):
        imported += [parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    return hashlib.sha256(b"".join([source.encode(), *map(_source_digest, imported)])).digest()


class KernelLocator(caching.UserProvidedCacheLocator):
    """Files kernels by module name and content, so that read-only installs and staged copies share one cache."""

    def __init__(self, py_func: Callable[..., Any], py_file: str) -> None:
        super().__init__(py_func, py_file)
        self._digest = _source_digest(py_func.__module__)
        self._cache_path = str(cache_folder() / f"{py_func.__module__}-{self._digest.hex()[:16]}")

    def get_source_stamp(self) -> bytes:
        return self._digest

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> "KernelLocator | None":
        if not py_func.__module__.startswith("ncclust."):
            return None
        return cls(py_func, py_file)


class CompilationNotice(event.Listener):
    """numba compiles under one lock, so its events nest."""

    def __init__(self) -> None:
        self._under_way: list[ExitStack] = []

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("ncclust."):
            _announce()
        self._under_way.append(ExitStack())
        self._under_way[-1].enter_context(working_on("compiling kernels"))

    def on_end(self, ended: event.Event) -> None:
        self._under_way.pop().close()


@functools.cache
def _announce() -> None:
    say(f"compiling kernels; each is compiled at its first use, and kept in {cache_folder()}")


numba.config.CACHE_LOCATOR_CLASSES = ",".join(
    [f"{__name__}.KernelLocator", numba.config.CACHE_LOCATOR_CLASSES or NUMBAS_LOCATORS]
)
event.register("numba:compile", CompilationNotice())
