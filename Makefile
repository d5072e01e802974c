PYTHON ?= python3
BIN := .venv/bin
NPM_PACKAGES := node_modules/.package-lock.json
PACKAGES := jarvis_cli jarvis_core jarvis_pipeline jarvis_query jarvis_web

.PHONY: demo test lint web docs bench soak sequences wheels lock

demo: export JARVIS_HOME := $(CURDIR)/data/demo
demo: .venv/installed
	$(BIN)/jarvis sync data/sample
	$(BIN)/jarvis search "why does dough rise faster when it is warm" -n 3
	@echo 'Try your own: JARVIS_HOME=data/demo $(BIN)/jarvis search "..."'

# Three workers keep two cores busy, since tests also wait for sensors and browsers.
test: .venv/installed $(if $(shell command -v npm),$(NPM_PACKAGES))
	$(BIN)/pytest --numprocesses 3 --dist worksteal

lint: .venv/installed $(NPM_PACKAGES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# Installing bundles the front end too. This is for after an edit.
web: $(NPM_PACKAGES)
	npm run --silent build

docs: .venv/installed
	$(BIN)/python -m scripts.references
	$(BIN)/python -m tests.gates.surface

bench: .venv/installed
	$(BIN)/python -m benchmarks $(ONLY)

soak: .venv/installed
	$(BIN)/python -m tests.system.soak

sequences: .venv/installed
	$(BIN)/python -m tests.system.sequences

# Only uv can resolve for another system than this one.
wheels:
	$(PYTHON) -m venv build/wheels && build/wheels/bin/pip install --quiet uv
	$(PYTHON) -m scripts.check_wheels build/wheels/bin/uv

# Pins the newest versions that pyproject.toml allows. torch stays at a release that has a CPU build to hand.
lock:
	rm -rf build/lock && $(PYTHON) -m venv build/lock
	build/lock/bin/pip install --quiet torch==2.13.0 '.[dev,ocr,cluster]'
	build/lock/bin/pip freeze --exclude jarvis-library | sed 's/+cpu$$//' > requirements-dev.lock

$(NPM_PACKAGES): package.json package-lock.json
	npm ci --ignore-scripts --loglevel=error
	touch $@

.venv/installed: pyproject.toml requirements-dev.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements-dev.lock --editable '.[dev,ocr,cluster]'
	$(BIN)/python -m compileall -q $(PACKAGES)
	touch $@
