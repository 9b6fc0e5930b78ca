name: basin-ci
channels:
  - conda-forge
dependencies:
  - distributed
  - mypy
  - numpy
  - pybind11
  - pytest
  - python=3.12
  - pytorch-cpu
  - ruff
