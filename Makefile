PYTHON ?= python3
BIN := .venv/bin
IS_NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))
# The tests start hundreds of processes, and each would compile the lab afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all test-versions try-newest try-lowest bench lint types browser pins venv

run: .venv/.run
	$(BIN)/backprop-lab $(ARGS)

test: .venv/.dev browser
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow"

test-all: test .venv/.peers node_modules/.package-lock.json
	$(BIN)/pytest -n 2 --dist worksteal -m slow

test-versions: .venv/.dev
	$(MAKE) --no-print-directory --jobs 2 try-newest try-lowest

try-newest try-lowest: try-%: .venv/.dev
	scripts/try_versions.sh $*

bench: .venv/.peers browser
	$(BIN)/python -m benchmarks $(ARGS)

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome ci --error-on-warnings
	$(BIN)/python scripts/generate_types.py --check
	npx tsc

types: .venv/.dev node_modules/.package-lock.json
	$(BIN)/python scripts/generate_types.py

browser: .venv/.dev
	$(BIN)/python scripts/install_browser.py

pins: .venv/.dev
	$(BIN)/uv pip compile pyproject.toml --group dev --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements-dev.txt

venv:
	@$(PYTHON) -c '$(IS_NEW_ENOUGH)' || { \
		echo 'Backprop Lab needs Python 3.11 or newer. Install one, and name it: make run PYTHON=python3.11' >&2; \
		exit 1; }
	$(PYTHON) -m venv --clear .venv

# A .venv that was made by an older Python is made again.
.venv/.run: pyproject.toml requirements-dev.txt
	@$(BIN)/python -c '$(IS_NEW_ENOUGH)' 2>/dev/null || $(MAKE) --no-print-directory venv
	@test -x $(BIN)/pip || $(BIN)/python -m ensurepip --default-pip
	$(BIN)/pip install --quiet --constraint requirements-dev.txt --editable .
	touch $@

.venv/.dev: .venv/.run
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@

.venv/.peers: .venv/.dev
	$(BIN)/pip install --quiet --constraint requirements-dev.txt $$($(BIN)/python -c \
		'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["dependency-groups"]["peers"])')
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
