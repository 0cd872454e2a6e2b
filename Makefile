PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
SLOW := long or browser or gitea or act or generator or corpora
APART := install or meaning or model
BENCHMARKS := speed steadyhand_files steadyhand_search steadyhand_shell site_build $(if $(TWINPAGE_CORPORA),first_check)

.DEFAULT_GOAL := help
.PHONY: help run test test-slow test-install test-meaning test-model lint format docs serve reference accuracy replay bench constraints clean bytecode

help: ## List the chores
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-14s%s\n", $$1, $$2}' Makefile

run: .venv/base bytecode ## Check this repository's own bilingual docs
	$(BIN)/twinpage check

test: .venv/dev bytecode ## Run the quick tests
	$(BIN)/pytest -q -n auto --dist loadfile -m "not ($(SLOW) or $(APART))" $(PYTEST_OPTIONS)

test-slow: .venv/dev bytecode ## Run the long tests, and those that need a browser, a server, a generator or the corpora
	$(BIN)/pytest -q -n auto --dist loadfile -m "($(SLOW)) and not ($(APART))" $(PYTEST_OPTIONS)

test-install: .venv/dev ## Install the wheel and the git URL with pip and uv, and use each extra
	$(BIN)/pytest -q -n auto -m install $(PYTEST_OPTIONS)

test-meaning: .tools/meaning/ready ## Run the `meaning` rule with its real model, which it downloads
	.tools/meaning/bin/pytest -q -m meaning tests/twinpage/meaning $(PYTEST_OPTIONS)

test-model: .venv/dev ## Run the openai engine against a local model (see tests/twinpage/engines/test_real_model.py)
	$(BIN)/pytest -q -s -m model

lint: .venv/dev ## Run ruff, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/dev ## Format the code
	$(BIN)/ruff check --fix --quiet .
	$(BIN)/ruff format .

docs: .venv/site ## Build the site into site/
	$(BIN)/mkdocs build --strict

serve: .venv/site ## Serve the site, rebuilding on each edit
	$(BIN)/mkdocs serve

reference: .venv/base ## Regenerate the reference pages that come from the code
	$(BIN)/python scripts/reference.py

accuracy: .venv/dev bytecode ## Hold the rules and `translate` to their floors on the corpora; needs TWINPAGE_CORPORA
	$(BIN)/python benchmarks/accuracy.py --guard
	$(BIN)/python benchmarks/bad_answers.py --guard
	$(BIN)/python benchmarks/translation_replay.py

replay: .venv/dev bytecode ## Replay two teams' histories through the gate; needs TWINPAGE_CORPORA
	$(BIN)/python benchmarks/replay.py

bench: .venv/dev bytecode ## Measure speed and memory against their targets
	@missed=0; for name in $(BENCHMARKS); do $(BIN)/python benchmarks/$$name.py || missed=1; done; exit $$missed

constraints: ## Pin the newest version of every dependency
	$(PYTHON) -m venv --clear .tools/newest
	.tools/newest/bin/python -m pip install --quiet --editable '.[dev]'
	head -n 1 constraints.txt > .tools/constraints.txt
	.tools/newest/bin/python -m pip freeze --exclude-editable >> .tools/constraints.txt
	mv .tools/constraints.txt constraints.txt

clean: ## Remove everything that the chores made
	rm -rf .venv .tools site dist .hypothesis .*_cache

# An editable install compiles nothing, and under PYTHONDONTWRITEBYTECODE every start would do it again.
bytecode: | $(BIN)/python
	@$(BIN)/python -m compileall -q src tools

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	@touch $@

.venv/site .venv/dev: .venv/%: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[$*]'
	@touch $@ .venv/base

# PyTorch gets an environment of its own, so that `make test` shows that nothing else needs it.
.tools/meaning/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .tools/meaning
	.tools/meaning/bin/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt \
		torch==2.13.0 hypothesis pytest --editable '.[meaning]'
	@touch $@
