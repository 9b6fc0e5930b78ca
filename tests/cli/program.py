"""Runs the program that the environment variable BASIN_PROGRAM names."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("BASIN_PROGRAM", ROOT / "build/bin/basin")).resolve()


def basin(*words: str | Path, folder: Path = ROOT) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *words], cwd=folder, capture_output=True, text=True, timeout=300, check=False)
