# All that basin needs, from conda-forge, for systems other than Debian. See docs/install.md.
name: basin
channels:
  - conda-forge
dependencies:
  - catch2
  - cli11
  - cmake
  - cxx-compiler
  - eigen
  - fmt
  - gmp
  - gnuplot
  - libboost-devel
  - libhwy
  - make
  - mpfr
  - ninja
  - nlohmann_json
  - pkg-config
  - tbb-devel
  # For the Python package and the tests of the program.
  - numpy
  - pip
  - pybind11
  - python>=3.11
  - scikit-build-core
