"""A sweep gives the same counts however its instances are spread."""

import json
import os
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest

import basin

SWEEP: dict[str, Any] = {"seeds": 6, "set": {"n": 2}, "grid": {"m": [2, 40]}}


def records(file: Path) -> list[str]:
    lines = [json.loads(line) for line in file.read_text().splitlines()[1:]]
    return sorted(json.dumps([line["cell"], line["seed"], line["claims"]]) for line in lines)


@pytest.fixture
def alone(tmp_path: Path) -> basin.SweepResult:
    result = basin.sweep("phase-retrieval", out=tmp_path / "alone.jsonl", **SWEEP)
    assert result.cells[0].refuted > 0 and result.cells[1].proved > 0
    return result


def test_a_sampled_counterexample_is_refuted(alone: basin.SweepResult, tmp_path: Path) -> None:
    cell = alone.cells[0]
    instance = basin.sample("phase-retrieval", seed=cell.counterexamples[0], set=cell.parameters, out=tmp_path)
    assert "refuted" in [claim.verdict for claim in basin.prove(instance.file).claims]


def test_an_executor_resumes_a_sweep(alone: basin.SweepResult, tmp_path: Path) -> None:
    out = tmp_path / "spread.jsonl"
    basin.sweep("phase-retrieval", out=out, shard=(2, 3), **SWEEP)
    with ThreadPoolExecutor(2) as executor:
        assert basin.sweep("phase-retrieval", out=out, executor=executor, **SWEEP).cells == alone.cells
    assert records(out) == records(Path(alone.file))


def test_dask_gives_the_same_results_when_a_worker_is_killed(alone: basin.SweepResult, tmp_path: Path) -> None:
    distributed = pytest.importorskip("distributed")
    out, killed = tmp_path / "spread.jsonl", tmp_path / "killed"

    def die_once(function: Callable[..., Any], *arguments: Any) -> Any:
        result = function(*arguments)
        if arguments[0]["--shard"].startswith("5/") and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    class Unreliable:
        def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Any:
            return client.submit(die_once, function, *arguments)

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(tmp_path)}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        cluster.get_client() as client,
    ):
        result = basin.sweep("phase-retrieval", out=out, executor=Unreliable(), **SWEEP)
    assert killed.exists() and result.cells == alone.cells
    assert records(out) == records(Path(alone.file))
