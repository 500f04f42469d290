PYTHON ?= python3
# The release that the figures were measured with. Any from 2.6 on should work.
TORCH ?= torch==2.13.0
RUN := .venv/bin/python -m

.PHONY: install run test test-slurm lint

install: .venv/installed

# fastText compiles on one core while the largest packages download on another.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	CFLAGS="$$CFLAGS -g0" $(RUN) pip install --quiet --no-deps fasttext & \
	$(RUN) pip install --quiet "$(TORCH)" matplotlib numba pandas pyarrow scikit-learn snakemake spacy; wait
	$(RUN) pip install --quiet "$(TORCH)" --editable ".[dev]"
	touch $@

run: install
	$(RUN) snakemake --cores all

test: install
	$(RUN) pytest --numprocesses 2 --dist loadgroup

# Needs Debian's slurm-wlm and munge.
test-slurm: install
	$(RUN) pytest tests/slurm/test_slurm.py

lint: install
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
