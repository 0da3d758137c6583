PYTHON ?= python3
BIN := .venv/bin
CATALOGUES := $(wildcard generator/locale/*/LC_MESSAGES/*.po)

.PHONY: run test test-quick lint pins bench

run: .venv/installed
	$(BIN)/mldatagen-server $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

test-quick: .venv/installed-dev
	$(BIN)/pytest -m "not slow" --numprocesses auto $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pins: .venv/installed-dev
	UV=$(BIN)/uv .ci/check-pins

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

# If PYTHON is given and .venv was made by another Python, .venv is made again.
IDENTIFY := -c 'import sys; print(sys.base_prefix, sys.version)' 2>/dev/null
ifneq ($(origin PYTHON),file)
ifneq ($(shell $(PYTHON) $(IDENTIFY)),$(shell $(BIN)/python $(IDENTIFY)))
.PHONY: $(BIN)/pip
endif
endif

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
	  echo "$(PYTHON) is not Python 3.11 or newer. Name one: make run PYTHON=python3.13" >&2; \
	  exit 1; }
	rm -rf .venv
	$(PYTHON) -m venv .venv

# Installing the project also compiles its translations.
.venv/installed: requirements.txt pyproject.toml $(CATALOGUES) $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@
