PYTHON ?= python3
# The release that the figures were measured with. Any from 2.6 on should work.
TORCH ?= torch==2.13.0
OUT ?= results
LARGEST := hypothesis matplotlib mypy nltk numba pandas pyarrow ruff scikit-learn snakemake spacy spacy-lookups-data transformers
RUN := .venv/bin/python -m
TEST := $(RUN) pytest --numprocesses 2 --dist loadgroup

.PHONY: install run docs test test-all test-gpu test-slurm lint

install: .venv/installed

# fastText compiles on one core while the largest packages download on another.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	CFLAGS="$$CFLAGS -g0" $(RUN) pip install --quiet --no-deps fasttext & \
	$(RUN) pip install --quiet "$(TORCH)" $(LARGEST); wait
	$(RUN) pip install --quiet "$(TORCH)" --editable ".[dev]"
	touch $@

run: install
	@$(RUN) pipeline_pkg run --out results

# After `snakemake published`, or any one table
docs: install
	$(RUN) pipeline_pkg.studies.docs $(OUT)

test: install
	$(TEST) -m "not slow"

test-all: install
	$(TEST)

# This installs nothing: it takes the checkout's Python if there is one, and otherwise PYTHON.
test-gpu:
	$(if $(wildcard .venv/installed),$(RUN),$(PYTHON) -m) tests.gpu.check

# Needs Debian's slurm-wlm and munge.
test-slurm: install
	$(RUN) pytest tests/slurm/test_slurm.py

lint: install
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) snakemake --lint
