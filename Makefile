# Each target does its own set-up, in .venv and build.
PYTHON ?= python3
BIN := .venv/bin
JOBS := $(shell nproc)
HAVE_SST := $(shell command -v sst-config)
INSTALL = $(BIN)/pip install --quiet --disable-pip-version-check
PRODUCT := $(shell find analysis cmake components isa network sst-configs workloads \
             -not -path '*/__pycache__*') CMakeLists.txt pyproject.toml
TEST_PACKAGES := $(shell sed 's/\#.*//' tests/debian-packages.txt)
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run build test check lint format docs bench fuzz clean FORCE

run: build
	$(BIN)/farside run --nodes 64 --engine $(if $(HAVE_SST),sst,embedded) gups

build: build/product.done

test: lint check

# The tests alone. Narrow them with, for instance: make check PYTEST='-k gups'
check: build/tests.done
	build/tests/unit-tests --gtest_brief=1
	$(BIN)/pytest -n $(JOBS) $(PYTEST)

lint: build/tests.done
	$(BIN)/python tests/lint.py

format: .venv/test.done
	$(BIN)/python tests/lint.py --fix

docs: build
	sed -i '/^|/d' docs/parameters.md docs/statistics.md
	$(BIN)/farside params --markdown >> docs/parameters.md
	$(BIN)/farside params --markdown --statistics >> docs/statistics.md

bench: build .venv/system.done
	$(BIN)/python tests/bench $(BENCH)

# The embedded engine under sanitisers. Choose trials with, for instance: FUZZ='--only elf'
SANITISE ?= -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
fuzz: build
	cmake -S . -B build/fuzz -G Ninja --log-level=WARNING -DSKBUILD_PROJECT_VERSION=0 \
	  -DPython_EXECUTABLE=$(CURDIR)/$(BIN)/python -DCMAKE_CXX_FLAGS='$(SANITISE)'
	cmake --build build/fuzz --target farside-engine
	ASAN_OPTIONS=detect_leaks=0 $(BIN)/python tests/fuzz build/fuzz/farside-engine $(FUZZ)

clean:
	rm -rf .venv build

.venv/build.done: pyproject.toml
	@tests/need-packages $$($(PYTHON) -c 'import ensurepip' 2>/dev/null || echo python3-venv) \
	  $(if $(filter-out run build docs,$(MAKECMDGOALS)),$(TEST_PACKAGES))
	$(PYTHON) -m venv .venv
	$(INSTALL) 'pip>=25.1'
	$(INSTALL) --group build
	@touch $@

.venv/system.done: tests/debian-packages.txt | .venv/build.done
	@tests/need-packages $(TEST_PACKAGES)
	@touch $@

.venv/test.done: .venv/build.done .venv/system.done
	$(INSTALL) --group test
	@touch $@

# Installing or removing SST changes what is built.
build/sst.found: FORCE
	@mkdir -p build && echo '$(HAVE_SST)' | cmp -s - $@ || echo '$(HAVE_SST)' > $@

build/product.done: .venv/build.done build/sst.found $(PRODUCT)
	@echo 'Building Farside; the first time takes a few minutes.'
	$(INSTALL) --no-build-isolation --config-settings=build-dir=build .
	@touch $@

build/tests.done: build/product.done .venv/test.done FORCE
	cmake -DFARSIDE_TESTS=ON build --log-level=WARNING
	cmake --build build --target tests
