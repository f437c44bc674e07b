PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin

.PHONY: run demo test lint install

demo: install
	@$(BIN)/onrecord demo

run: install
	@$(BIN)/onrecord run

test: install
	$(BIN)/pytest --numprocesses 4 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/.installed

.venv/.installed: pyproject.toml uv.lock | $(UV)
	$(UV) sync --locked --quiet --compile-bytecode --python .tools/bin/python
	@touch $@

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "OnRecord needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv
