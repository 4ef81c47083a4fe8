PYTHON ?= python3
BIN := .venv/bin
# `make bench` takes the peers' binaries as TDL2048 and MACROXUE, a Python that has the peer packages as
# BENCH_PYTHON, a checkout of gabrielecirulli/2048 as ORIGINAL, and one of an earlier version as BASELINE.
BENCH_PYTHON ?= $(BIN)/python
BESIDE_BASELINE := $(if $(BASELINE),--baseline "$(BASELINE)")
# Without kept bytecode, each process that a test starts would spend seconds on compiling its imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo site site-preview test test-oldest test-slow lint reference bench

demo: .venv/installed
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh examples/demo.sh

site: .venv/installed
	$(BIN)/python -m exact2048.web.site build

site-preview: site
	$(BIN)/python -m exact2048.web.site preview

test: lint site
	$(BIN)/pytest -n auto --dist loadfile -q

test-oldest: site
	$(PYTHON) -m venv .cache/oldest
	$(BIN)/python tools/oldest.py > .cache/oldest.txt
	.cache/oldest/bin/pip install --quiet --constraint .cache/oldest.txt --editable '.[dev]'
	.cache/oldest/bin/pytest -n auto --dist loadfile -q

test-slow: .venv/dev
	$(BIN)/pytest -m slow

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/installed
	$(BIN)/python tools/reference.py

bench: .venv/dev
	$(BIN)/python bench/first_jobs.py $(BESIDE_BASELINE)
	$(BIN)/python bench/playouts.py $(if $(TDL2048),--peer "$(TDL2048)") $(BESIDE_BASELINE)
	$(BENCH_PYTHON) bench/environments.py $(BESIDE_BASELINE)
	$(BIN)/python bench/fork.py $(if $(ORIGINAL),--original "$(ORIGINAL)") $(BESIDE_BASELINE)
	$(BIN)/python bench/claims.py $(if $(BASELINE),--before "$(BASELINE)")
	$(BIN)/python bench/audit.py $(BESIDE_BASELINE)
	$(BIN)/python bench/audit_jobs.py
	$(BIN)/python bench/review.py --only speed $(BESIDE_BASELINE)
	$(BIN)/python bench/formations.py $(if $(MACROXUE),--peer "$(MACROXUE)")
	$(BIN)/python bench/cluster.py
	$(BIN)/python bench/roundtrip.py
	$(BIN)/python bench/library.py
	$(BIN)/python bench/move.py
	$(BIN)/python bench/static_site.py
	$(BIN)/python bench/search.py $(if $(MACROXUE),--peer "$(MACROXUE)/../2048")

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	touch $@ .venv/installed
