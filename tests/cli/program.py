"""Runs the program that the environment variable BASIN_PROGRAM names."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("BASIN_PROGRAM", ROOT / "build/bin/basin")).resolve()


def basin(*words: str | Path, folder: Path = ROOT, simd: str | None = None) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "BASIN_SIMD": simd} if simd else None
    return subprocess.run(
        [PROGRAM, *words], cwd=folder, env=environment, capture_output=True, text=True, timeout=300, check=False
    )
