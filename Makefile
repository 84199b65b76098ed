# Each target does its own set-up, in .venv. `make run ARGS="--server.port 8600"` passes options on.

SUITABLE := import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11; do \
	$$python -c '$(SUITABLE)' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin

.PHONY: run test quick check bench studies

run: .venv/runtime
	$(BIN)/probing app $(ARGS)

# The tests start many processes, and without bytecode each would compile the project again.
test: .venv/development
	OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest \
		--numprocesses 2 --dist loadgroup --no-loadscope-reorder $(ARGS)

quick:
	$(MAKE) test ARGS='-m "not slow" $(ARGS)'

check: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/development
	$(BIN)/python -m benchmarks $(ARGS)

studies: .venv/runtime
	PATH="$(CURDIR)/$(BIN):$$PATH" sh assets/rebuild-studies.sh

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Parsescope needs Python 3.11, 3.12 or 3.13. Install one," \
		"or name it: make run PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/runtime: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/python tools/install_torch.py
	$(BIN)/pip install --requirement requirements.txt --editable .
	@touch $@

.venv/development: requirements-dev.txt .venv/runtime
	$(BIN)/pip install --requirement requirements-dev.txt
	@touch $@
