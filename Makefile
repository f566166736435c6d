# Needs only Python 3.11+ and make: Node comes as a Python package, inside .venv.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

PIP := .venv/bin/python -m pip --disable-pip-version-check install --quiet
NPM := cd frontend && "$(BIN)/npm"
COMPILE := .venv/bin/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
MODULES := frontend/node_modules/.package-lock.json
PAGES := osa/static/index.html
KERNELS := .venv/kernels.compiled
OPENAPI := frontend/node_modules/.cache/openapi.json

.PHONY: run install test lint format api-types reference requirements $(OPENAPI)
.DELETE_ON_ERROR:
.NOTPARALLEL:

# For example: make run OPTIONS="--port 9000"
run: .venv/run.installed $(PAGES) $(KERNELS)
	@exec .venv/bin/osa serve $(OPTIONS)

install: .venv/dev.installed $(PAGES) $(KERNELS)

test: install lint
	$(NPM) test
	.venv/bin/pytest $(OPTIONS)

lint: .venv/dev.installed $(OPENAPI)
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/mypy frontend/hatch_build.py
	.venv/bin/lint-imports --no-cache
	$(NPM) run lint
	$(NPM) run api-types -- --check || { echo "The API has changed: run make api-types."; exit 1; }
	$(NPM) run types

format: .venv/dev.installed $(MODULES)
	.venv/bin/ruff check --fix-only
	.venv/bin/ruff format
	$(NPM) run format

api-types: $(OPENAPI)
	$(NPM) run api-types

reference: | .venv/dev.installed
	.venv/bin/python -m osa.engine.formulas.reference > docs/functions.md

# Pins stay as they are unless pyproject.toml rules them out. To move them all: make requirements OPTIONS=--upgrade
requirements: | .venv/dev.installed
	$(COMPILE) $(OPTIONS) --all-extras --output-file requirements/dev.txt
	$(COMPILE) --extra pages --extra redis --constraints requirements/dev.txt --output-file requirements/run.txt

.venv/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one: make run PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/%.installed: requirements/%.txt pyproject.toml | .venv/bin/pip
	@echo "Installing the Python packages. The first time, this takes a minute or two."
	$(PIP) --requirement $<
	$(PIP) --no-deps --editable .
	@touch .venv/run.installed $@

$(KERNELS): .venv/run.installed $(shell find osa/engine -name '*.py')
	.venv/bin/python -c "from osa.runner.run import warm; warm()"
	@touch $@

$(MODULES): frontend/package-lock.json | .venv/run.installed
	$(NPM) ci

$(PAGES): $(MODULES) frontend/index.html frontend/vite.config.ts $(shell find frontend/src)
	$(NPM) run build -- --outDir ../osa/static --logLevel warn

$(OPENAPI): $(MODULES)
	@mkdir -p $(@D)
	OSA_DATA_DIR=$(@D)/data .venv/bin/python manage.py spectacular --format openapi-json --fail-on-warn --file $@
