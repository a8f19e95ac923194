# A thin front to the kemforge command. It needs the Python of .python-version, and fetches the rest.
PYTHON ?= python$(file < .python-version)
VENV ?= .venv
SET ?= ml-kem-768
PROFILE ?= fast
ROUTE ?= compact
RESEARCH ?=

BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile
CORE_OPTIONS = --profile "$(PROFILE)" $(if $(RESEARCH),--research)
PYTEST := $(BIN)/python -m pytest -n auto --maxprocesses 8 --dist loadgroup

.PHONY: demo test campaign lint format params reports studies protections masking masking-campaign probing fault-coverage vendor-check clean help
.NOTPARALLEL:

demo: $(VENV)/.base ## Build a core and run a key exchange through it (SET=, PROFILE=, RESEARCH=1)
	@$(BIN)/kemforge build "$(SET)" $(CORE_OPTIONS)
	@$(BIN)/kemforge run "$(SET)" exchange $(CORE_OPTIONS)

test: $(VENV)/.dev ## Run the tests (ARGS= goes to pytest)
	$(PYTEST) $(ARGS)

campaign: $(VENV)/.dev ## Run the long random campaigns
	$(PYTEST) -m campaign $(ARGS)

lint: $(VENV)/.dev ## Check the Python, the C++ and the Verilog
	$(BIN)/python scripts/lint.py

format: $(VENV)/.dev ## Format the Python and the C++
	$(BIN)/python scripts/lint.py --format

params: $(VENV)/.base ## Write hls/src/params/ again with Sage (a 2 GB download)
	$(BIN)/python -m kemforge.params.shipped

reports: $(VENV)/$(if $(ROUTE),.ecp5,.base) ## Measure every core and write reports/ (ROUTE= the profiles to route; ARGS=--help)
	$(BIN)/python -m kemforge.bench.reports . $(addprefix --route=,$(ROUTE)) $(ARGS)

studies: $(VENV)/.base ## Run the shipped sweeps and write reports/studies/ (ARGS=--help)
	$(BIN)/python -m kemforge.bench.studies . $(ARGS)

protections: $(VENV)/.base ## Measure the protections and write reports/protections.md (ARGS=--help)
	$(BIN)/python -m kemforge.protect.report . $(ARGS)

masking: $(VENV)/.base ## Measure the masked cores and write reports/masking.md (ARGS=--help)
	$(BIN)/python -m kemforge.masking . $(ARGS)

masking-campaign: $(VENV)/.base ## Run its t-tests of whole cores with 100,000 traces each
	$(BIN)/python -m kemforge.masking . --only long-t-tests $(ARGS)

probing: $(VENV)/.dev ## Probe and t-test every gadget, and check the structure of every masked core
	$(PYTEST) -m "campaign or not campaign" testbench/probing $(ARGS)

fault-coverage: $(VENV)/.dev ## Inject 100,000 faults into crt's arithmetic, sweep the comparison, and judge dual
	$(PYTEST) -m campaign testbench/faults $(ARGS)

# The matrix_seed test needs probes inside the engine, which Vitis's RTL lacks.
vendor-check: $(VENV)/.dev ## Run every Vitis HLS and Vivado script, and test Vitis's RTL
	$(BIN)/kemforge vendor check "$(SET)" --profile "$(PROFILE)" $(ARGS)
	KEMFORGE_BACKEND=vitis $(PYTEST) -m "campaign or not campaign" -k "ml-kem-512-$(PROFILE) and not (matrix_seed or test_campaign)" \
		$(patsubst %,testbench/core/test_%.py,axi constant_time entropy mixes statuses vectors)

clean: ## Remove build/ and the Python environment; the tool cache stays
	rm -rf build .venv

help:
	@sed -n 's/^\([a-z-]*\):.*## /make \1\t/p' Makefile | expand -t 24

$(VENV)/.base: pyproject.toml .python-version
	@command -v $(PYTHON) >/dev/null || { echo "kemforge needs $(PYTHON), because XLS has no build for" \
		"a later one; PYTHON= gives its path" >&2; exit 1; }
	@echo "Installing kemforge into $(VENV) ..."
	@$(PYTHON) -m venv $(VENV)
	@$(PIP) --editable .
	@touch $@

$(VENV)/.dev $(VENV)/.ecp5: $(VENV)/.%: $(VENV)/.base
	$(PIP) --editable ".[$*]"
	@touch $@
