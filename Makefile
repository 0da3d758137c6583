PYTHON ?= python3
BIN := .venv/bin
CATALOGUES := $(wildcard generator/locale/*/LC_MESSAGES/*.po)

.PHONY: run test lint bench

run: .venv/installed
	$(BIN)/mldatagen-server $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# Installing the project also compiles its translations.
.venv/installed: requirements.txt pyproject.toml $(CATALOGUES) | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@
