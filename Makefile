PYTHON ?= python3
VENV_PYTHON := .venv/bin/python

.PHONY: demo test

# CORPUS=path runs the workflow on your own documents.
demo: .venv/.installed
	$(VENV_PYTHON) -m spacy project run all . $(if $(CORPUS),--vars.corpus "$(CORPUS)")

test: .venv/.installed-dev
	$(VENV_PYTHON) -m ruff check .
	$(VENV_PYTHON) -m ruff format --check .
	$(VENV_PYTHON) -m mypy
	$(VENV_PYTHON) -m pytest -q

.venv/.installed: pyproject.toml
	test -x $(VENV_PYTHON) || $(PYTHON) -m venv .venv
	$(VENV_PYTHON) -m pip install -q -e ".[explore]"
	$(VENV_PYTHON) scripts/install_model.py en_core_web_sm
	touch $@

.venv/.installed-dev: .venv/.installed
	$(VENV_PYTHON) -m pip install -q -e ".[dev]"
	$(VENV_PYTHON) scripts/install_model.py de_core_news_sm
	touch $@
