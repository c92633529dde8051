"""Write the files of test-data/. The same seed gives the same files."""

from argparse import ArgumentParser
from pathlib import Path

from simulator.family_files import write_family_files
from simulator.library_files import write_library_files

parser = ArgumentParser(prog="python -m simulator", description=__doc__)
parser.add_argument("folder", type=Path, nargs="?", default=Path("test-data"), help="(default: %(default)s)")
folder = parser.parse_args().folder
folder.mkdir(parents=True, exist_ok=True)
write_library_files(folder)
write_family_files(folder)
