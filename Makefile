PYTHON ?= python3
BIN := .venv/bin
PACKAGES := jarvis_core jarvis_pipeline jarvis_query

.PHONY: demo test lint bench soak lock

demo: export JARVIS_HOME := $(CURDIR)/data/demo
demo: .venv/installed
	$(BIN)/jarvis-pipeline sync data/sample
	$(BIN)/jarvis-query search "why does dough rise faster when it is warm" -n 3
	@echo 'Try your own: JARVIS_HOME=data/demo $(BIN)/jarvis-query search "..."'

test: .venv/installed
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	for name in sentences scale scifact metadata unattended; do $(BIN)/python -m benchmarks.$$name || exit 1; done

soak: .venv/installed
	$(BIN)/python -m tests.system.soak

# Pins the newest versions that pyproject.toml allows. torch stays at a release that has a CPU build to hand.
lock:
	rm -rf build/lock && $(PYTHON) -m venv build/lock
	build/lock/bin/pip install --quiet torch==2.13.0 '.[dev,ocr,cluster]'
	build/lock/bin/pip freeze --exclude jarvis-library | sed 's/+cpu$$//' > requirements-dev.lock

.venv/installed: pyproject.toml requirements-dev.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements-dev.lock --editable '.[dev,ocr,cluster]'
	$(BIN)/python -m compileall -q $(PACKAGES)
	touch $@
