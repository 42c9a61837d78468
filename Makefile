PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
PEERS := .tools/peers

.PHONY: bench demo test faults fuzz lint setup

demo: $(READY)
	@$(BIN)/python samples/demo.py

test: $(READY)
	$(BIN)/python -m pytest -n auto

faults: $(READY)
	$(BIN)/python -m tests.faults

fuzz: $(READY)
	$(BIN)/python -m tests.fuzz

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Each benchmark runs even if one before it has missed a target.
bench: $(READY) $(PEERS)/.ready
	@status=0; for run in scripts.py 'scripts.py --untuned' 'scripts.py --worst' 'scripts.py --body' checkpoints.py \
			workflows.py service.py capacity.py hosts.py web.py portal.py scaling.py; do \
		PATH="$$PATH:$(CURDIR)/$(PEERS)/server/bin" $(BIN)/python benchmarks/$$run || status=1; \
	done; exit $$status

$(PEERS)/.ready:
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet --disable-pip-version-check 'dbos==3.9.*' 'temporalio==1.38.*'
	micromamba create --yes --quiet --prefix $(CURDIR)/$(PEERS)/server --channel conda-forge temporalio-cli 'powershell=7.6'
	@touch $@

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("smaflow needs Python 3.11 or later. Try: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	@touch $@
