"""Sampling and sweeping from Python."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import basin

COIN = "let p = 1/2\nlet u = uniform()\nclaim low: u < p\n"


def test_a_sample_is_a_claim_file(tmp_path: Path) -> None:
    assert basin.prove(basin.sample("phase-retrieval", seed=1, out=tmp_path, set={"n": 4}).file)


def test_an_executor_gives_the_counts_of_threads_and_resumes(tmp_path: Path) -> None:
    grid = {"p": [0.5, 1]}
    direct = basin.sweep(COIN, seeds=8, grid=grid, out=tmp_path / "direct")
    basin.sweep(COIN, seeds=3, grid=grid, out=tmp_path / "pool")
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        pooled = basin.sweep(COIN, seeds=8, grid=grid, out=tmp_path / "pool", executor=pool)
    assert (pooled.cells, pooled.ran, pooled.missing) == (direct.cells, 10, 0)
    assert (pooled.cells[1].parameters, pooled.cells[1].proved) == ({"p": "1"}, 8)
    assert 0 < direct.cells[0].refuted == len(direct.cells[0].counterexamples)
