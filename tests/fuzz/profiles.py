from pathlib import Path

from ncclust.formats.models import read_model

VERSION_1 = Path(__file__).parents[1] / "format-1"

TARGETS = {"model": (read_model, [path.read_bytes() for path in sorted(VERSION_1.glob("model-*.npz"))])}
