# `make demo` and `make test` each work alone, with only Python 3.11+, git and make.
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$name && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PINS := pyproject.toml constraints.txt

.PHONY: demo test lint

demo: .venv/.base
	$(BIN)/transjury demo $(ARGS)

test: .venv/.test
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pytest -n auto --dist loadfile $(ARGS)

lint: .venv/.test .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "transjury needs Python 3.11 or newer." >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.base: $(PINS) | $(BIN)/pip
	@echo "Installing transjury into .venv ..."
	@$(INSTALL) -e . && touch $@

.venv/.test .venv/.lint: .venv/.%: $(PINS) | $(BIN)/pip
	@echo "Installing transjury and its $* tools into .venv ..."
	@$(INSTALL) -e ".[$*]" && touch $@ .venv/.base
