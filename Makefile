PYTHON ?= python3
BIN := .venv/bin
FOLDERS := timebase runtime wire network simulators connector platform_stub scenarios reports stage conformance frontends

.PHONY: run test lint types bench docs

run: .venv/installed
	$(BIN)/punchbench run

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# The folders install under one name, so mypy has to see the checkout under that name.
types: .venv/installed-dev
	mkdir -p .venv/types && ln -sfn "$(CURDIR)" .venv/types/punchbench
	cd .venv/types && ../bin/mypy --config-file punchbench/pyproject.toml $(addprefix -p punchbench.,$(FOLDERS))

bench: .venv/installed-dev
	$(BIN)/python benchmarks $(ONLY)

docs: .venv/installed-dev
	$(BIN)/python docs/generate.py

.venv/installed: pyproject.toml
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: pyproject.toml
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e ".[dev]"
	touch $@ .venv/installed
