PYTHON ?= python3
BIN := .venv/bin
UV := .uv/bin/uv
PIP_INSTALL := $(UV) pip install -q --python $(BIN)/python -c constraints.txt -b constraints.txt
export PHOTOS

.PHONY: run test install lint wheel-check bundle constraints system

run: .venv/installed
	@$(BIN)/photosum "$${PHOTOS:-$$($(BIN)/photosum sample)}"

test: lint wheel-check
	$(BIN)/pytest -q -n auto --maxprocesses 4

install: $(UV)
	$(UV) tool install --python "$$(cat .python-version)" --reinstall-package photosum-desktop --compile-bytecode .

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: .venv/installed
	sh packaging/check-wheel.sh

bundle: .venv/installed
	$(PIP_INSTALL) --group bundle
	$(BIN)/pyinstaller --noconfirm --log-level WARN packaging/photosum.spec

# Pin the latest release of every dependency, for all platforms.
constraints: | $(UV)
	$(UV) pip compile -q pyproject.toml --extra dev --group build --group bundle \
		--universal --upgrade --no-annotate --custom-compile-command "make constraints" -o constraints.txt

system:
	@sh packaging/system-packages.sh

# Any Python can install uv. It runs outside the checkout, where a pyenv shim does not read .python-version.
$(UV): constraints.txt | system
	checkout=$$PWD && cd / && $(PYTHON) -m venv --clear "$$checkout/.uv"
	.uv/bin/python -m pip install -q -c constraints.txt uv
	touch $@

# uv finds or downloads the interpreter that .python-version names.
.venv/installed: pyproject.toml .python-version $(UV)
	$(UV) venv -q --clear .venv
	$(PIP_INSTALL) --compile-bytecode -e '.[dev]'
	touch $@
