PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint evaluate bench browser home-assistant

demo: .venv/installed
	$(BIN)/shvis-report demo

test: .venv/installed node_modules/installed browser home-assistant
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/installed node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/eslint static

evaluate: .venv/peer
	$(BIN)/python -m evaluation
	$(BIN)/python -m evaluation.sensors

bench: .venv/peer browser
	$(BIN)/python -m benchmark

browser: .venv/installed
	sh scripts/install-tool.sh chromium
	sh scripts/install-tool.sh firefox-esr

home-assistant:
	sh scripts/install-home-assistant.sh

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

.venv/peer: .venv/installed
	$(BIN)/pip install --quiet --editable ".[peer]"
	touch $@

node_modules/installed: package-lock.json
	sh scripts/install-tool.sh npm
	npm ci --silent
	touch $@
