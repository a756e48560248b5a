PYTHON ?= python3
COURSE ?= mountain
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python -c requirements.lock -e
# Python may be told not to keep bytecode, so it is written now, while the engine compiles on another core.
COMPILE := $(BIN)/python -m compileall -qq -j0 -x /tests/ peloton .venv/lib & \
	$(BIN)/peloton race flat --last-km 1 >/dev/null; wait

.PHONY: race watch test lint lock

race: .venv/ready
	$(BIN)/peloton race $(COURSE)

watch: .venv/ready
	$(BIN)/peloton watch $(COURSE)

test: .venv/ready-to-test
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: .venv/ready-to-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra all --extra dev --no-header \
		pyproject.toml -o requirements.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

.venv/ready: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) ".[video]"
	$(COMPILE)
	touch $@

.venv/ready-to-test: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) ".[all,dev]"
	$(COMPILE)
	touch $@
