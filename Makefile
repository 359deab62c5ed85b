# Fronts CMake. Each target first installs the Debian or Ubuntu packages that it lacks.
#   make build     the libraries, the command and the benchmarks, in build/; with SuperLU, MPI and
#                  Fortran if it can
#   make demo      solves a generated problem, on the GPU if there is one
#   make test      runs the tests; those for a GPU are skipped without one
#   make check-gpu runs compute-sanitizer's four tools over the GPU's kernels
#   make install   copies a relocatable install to PREFIX, within DESTDIR if that is set
#   make package   leaves a wheel and a .deb in build/packages/; make wheel and make deb leave one
#   make reference writes docs/reference.md from the headers
#   make fuzz      fuzzes each parser for FUZZ_SECONDS; 0 is the short seeded run of CI
#   make lint      checks the format and runs the linters
#   make clean     removes build/

BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
FUZZ_SECONDS ?= 600

.PHONY: build demo test check-gpu install package wheel deb reference fuzz lint clean
.NOTPARALLEL:

configure = cmake -S . -B "$(BUILD)" $(1) $(CMAKE_FLAGS)
compile = MAKEFLAGS=--no-print-directory cmake --build "$(BUILD)" --parallel $(JOBS) $(1)
# Installs the packages of jobs $(2) if it can, unless the flags turn option $(1) off.
try = $(if $(findstring $(1)=OFF,$(CMAKE_FLAGS)),true,sh scripts/need.sh $(2)) || \
	echo "axeb: going on without them, and without what needs them" >&2
try_direct = $(call try,AXEB_SUPERLU,direct)
try_extras = $(try_direct); $(call try,AXEB_MPI,mpi $(1)); $(call try,AXEB_FORTRAN,fortran)

build:
	@sh scripts/need.sh build
	@$(call try_extras)
	$(call configure,-DAXEB_TESTS=OFF)
	$(call compile)

demo:
	@sh scripts/need.sh build
	@$(try_direct)
	$(call configure,-DAXEB_TESTS=OFF)
	$(call compile,--target axeb_cli)
	"$(BUILD)/axeb" solve gen:poisson7:100

test:
	@sh scripts/need.sh build test
	@$(call try_extras,scalapack)
	@$(call try,AXEB_TESTS,manual deb)
	$(call configure,-DAXEB_TESTS=ON)
	$(call compile)
	cd "$(BUILD)" && ctest --output-on-failure --timeout 900 $(CTEST_FLAGS)

check-gpu:
	@sh scripts/need.sh build test
	$(call configure,-DAXEB_TESTS=ON)
	$(call compile)
	tests/sanitize_gpu.sh "$(BUILD)"

install: build
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"
	@# The loader finds libraries in /usr/local/lib through its cache alone.
	$(if $(DESTDIR),,$(if $(filter /usr /usr/local,$(PREFIX:/=)),[ ! -w /etc ] || /sbin/ldconfig))

package: wheel deb

wheel: export CMAKE_ARGS = $(CMAKE_FLAGS)
wheel: export CMAKE_BUILD_PARALLEL_LEVEL = $(JOBS)
wheel:
	@sh scripts/need.sh build python
	@$(try_direct)
	python3 -m venv "$(BUILD)/wheel-venv"
	"$(BUILD)/wheel-venv/bin/pip" wheel . --no-deps --disable-pip-version-check \
		--config-settings build-dir="$(BUILD)/wheel" --wheel-dir "$(BUILD)/packages"

deb: build
	@sh scripts/need.sh deb
	sh scripts/make_deb.sh "$(BUILD)" "$(BUILD)/packages"

reference:
	@sh scripts/need.sh build test
	$(call configure)
	$(call compile,--target axeb)
	python3 scripts/reference.py "$(BUILD)/libaxeb.so" docs/reference.md

fuzz:
	@sh scripts/need.sh build test fuzz
	$(call configure,-DAXEB_TESTS=ON)
	$(call compile,--target fuzz_targets)
	python3 tests/fuzz/run.py "$(BUILD)/tests/fuzz/fuzzer" --seconds $(FUZZ_SECONDS) --jobs $(JOBS)

lint:
	@sh scripts/need.sh build test lint
	@$(call try_extras,scalapack)
	$(call configure,-DAXEB_TESTS=ON)
	bash scripts/lint.sh "$(BUILD)"

clean:
	rm -rf "$(BUILD)"
