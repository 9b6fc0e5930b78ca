# Installs what is missing and calls CMake. `make` leaves the program at build/bin/basin.

BUILD ?= build
CMAKE_FLAGS ?=
BENCH_FLAGS ?=
PYTHON ?= /usr/bin/python3
DEMO := examples/phase-retrieval

.PHONY: program demo test bench packages configure clean
.NOTPARALLEL:

program: configure
	cmake --build $(BUILD) --target basin

demo: program
	@printf '\n== Correlation and contraction, on a phase-retrieval instance read from $(DEMO)/A.csv\n'
	$(BUILD)/bin/basin prove $(DEMO)/basin.claim --certificate $(BUILD)/demo.cert
	@printf '\n== The same proofs, replayed by the kernel alone\n'
	$(BUILD)/bin/basin verify $(DEMO)/basin.claim $(BUILD)/demo.cert
	@printf '\n== A step that is too long (exit code 1 means refuted)\n'
	$(BUILD)/bin/basin prove $(DEMO)/basin.claim --claim contraction --set eta=0.5; test $$? = 1

test: configure
	cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure --parallel 2

bench: configure
	tools/install-packages tests/bench/apt-packages.txt
	cmake -S . -B $(BUILD) -U "_Python*" -DBASIN_BUILD_BENCHMARKS=ON -DBASIN_BUILD_PYTHON=ON -DPython_EXECUTABLE=$(PYTHON)
	cmake --build $(BUILD) --target basin basin_python time_call bench_number bench_linalg bench_clarke
	cmake --install $(BUILD) --component python --prefix $(BUILD)/python
	$(PYTHON) -B tests/bench/bench.py --build $(BUILD) $(BENCH_FLAGS)

# An active conda environment is taken to hold the libraries if it holds Highway: see environment.yml.
packages:
	@test -d "$$CONDA_PREFIX/include/hwy" || tools/install-packages apt-packages.txt

configure: packages
	@test -f $(BUILD)/CMakeCache.txt || cmake -S . -B $(BUILD) -G Ninja $(CMAKE_FLAGS)
	@test -z "$(CMAKE_FLAGS)" -a -f $(BUILD)/cmake_install.cmake || cmake -S . -B $(BUILD) $(CMAKE_FLAGS)

clean:
	cmake -E rm -rf $(BUILD)
