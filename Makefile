PYTHON ?= python3
VENV := .venv
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)

.PHONY: demo test lint manuals install clean

demo: install
	bash examples/demo.sh

test: lint
	$(VENV)/bin/pytest -n 2

lint: install
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

manuals: install
	$(VENV)/bin/python tools/manuals.py

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet torch==2.13.0
	$(VENV)/bin/pip install --quiet --editable ".[train,cluster,dev]"
	$(VENV)/bin/python -m compileall -q stylotools
	touch $@

clean:
	rm -rf $(VENV) build dist .*_cache .hypothesis
