PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test pytest lint format exam

# make run ARGS="book.pdf --port 8080"
run: .venv/run.stamp
	$(BIN)/bookwarm serve $(ARGS)

test: lint pytest

pytest: .venv/dev.stamp
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

# A dozen questions on the default model. It takes minutes and a large download, so CI leaves it out.
exam: .venv/run.stamp
	$(BIN)/python -m benchmarks.exam $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: .venv/dev.stamp
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

$(BIN)/python:
	@$(PYTHON) scripts/supported.py
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -c constraints.txt -e .
	touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -c constraints.txt -e '.[dev]'
	touch $@ .venv/run.stamp
