PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-all bench lint browser pins

run: .venv/.run
	$(BIN)/backprop-lab $(ARGS)

test: .venv/.dev browser
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow"

test-all: test node_modules/.package-lock.json
	$(BIN)/pytest -n 2 --dist worksteal -m slow

bench: .venv/.peers browser
	$(BIN)/python -m benchmarks $(ARGS)

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome ci --error-on-warnings
	npx tsc

browser: .venv/.dev
	$(BIN)/python scripts/install_browser.py

pins: .venv/.dev
	$(BIN)/uv pip compile pyproject.toml --group dev --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements-dev.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml requirements-dev.txt | $(BIN)/pip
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
