PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: train serve test lint

# Pass options as in: make train ARGS="--scenario blockade"
train: .venv/.train
	$(BIN)/python train.py $(ARGS)

serve: .venv/.serve
	$(BIN)/skyenv serve $(ARGS)

test: .venv/.dev tests/frontends/node_modules
	$(BIN)/python -m pytest -n 2

# Rebuilds one shipped captain, as in: make roster-admiral
roster-%: .venv/.train
	run=runs/$*-$$(date +%s) && $(BIN)/skyenv train configs/roster/$*.toml --out $$run \
		&& cp $$run/captain.onnx agents/skyagents/captains/roster/$*.onnx

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.train .venv/.serve: pyproject.toml constraints.txt
	@echo "Installing into .venv; this takes a few minutes the first time."
	$(PYTHON) -m venv .venv
	$(PIP) --editable ".[$(@:.venv/.%=%)]"
	@touch $@

.venv/.dev: .venv/.train
	$(PIP) --editable ".[train,serve,cluster,cuda,examples,dev]"
	@touch $@

# Without Node, the tests of JavaScript are skipped.
tests/frontends/node_modules: tests/frontends/package.json
	if command -v npm >/dev/null; then \
		npm install --prefix $(@D) --no-package-lock --no-audit --no-fund --ignore-scripts && touch $@; \
	fi
