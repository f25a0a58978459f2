# A thin front for CMake. Each target first installs the packages that it needs; see docs/building.md.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_OPTIONS ?=
PREFIX ?= /usr/local

# $(call configure,FOLDER,OPTIONS). The generator is chosen only once, as CMake demands.
configure = cmake -S . -B $(1) $(if $(wildcard $(1)/CMakeCache.txt),,-G Ninja) --log-level=WARNING $(2) $(CMAKE_OPTIONS)
CHECKED = -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None "-DCMAKE_C_FLAGS=-O1 -gline-tables-only" -DREEL_WERROR=ON
MEMORY_CHECKS = address,undefined
CROSS = -DREEL_BUILD_TOOLS=OFF -DREEL_WERROR=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O2

.PHONY: all demo play test hosts bench sanitize cross windows test-windows fuzz lint format install package godot godot-demo godot-test clean npm
.NOTPARALLEL:

all:
	@tools/setup.sh build
	$(call configure,$(BUILD))
	cmake --build $(BUILD) -j $(JOBS) --target reel-cli

demo: all
	$(BUILD)/reel demo -o output/demo

play: demo
	@tools/setup.sh play
	$(call configure,$(BUILD),-DREEL_BUILD_EXAMPLES=ON)
	cmake --build $(BUILD) -j $(JOBS) --target game
	$(BUILD)/examples/game output/demo/hero

test:
	@tools/setup.sh build play test package
	@$(MAKE) --no-print-directory npm
	$(call configure,$(BUILD),-DREEL_BUILD_TESTS=ON)
	cmake --build $(BUILD) -j $(JOBS)
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure
	@tools/skipped.sh $(BUILD)

hosts: all
	@tools/setup.sh test hosts
	@$(MAKE) --no-print-directory npm
	tools/get-webgal.sh $(BUILD)/webgal-engine
	for test in tests/hosts/*.test.mjs; do REEL_BUILD=$(abspath $(BUILD)) node $$test || exit 1; done

bench:
	@tools/setup.sh build bench godot
	@$(MAKE) --no-print-directory npm
	$(call configure,$(BUILD),-DREEL_BUILD_BENCH=ON)
	cmake --build $(BUILD) -j $(JOBS) --target all godot
	@bench/run.sh $(BUILD)

# Tests labelled `toolchain` drive other compilers and browsers, so a sanitizer adds nothing to them.
sanitize:
	@tools/setup.sh build play test ci
	$(call configure,$(BUILD)-asan,$(CHECKED) -DREEL_BUILD_TESTS=ON -DREEL_SANITIZE=$(MEMORY_CHECKS))
	cmake --build $(BUILD)-asan -j $(JOBS)
	ctest --test-dir $(BUILD)-asan -j $(JOBS) --output-on-failure -LE toolchain
	$(call configure,$(BUILD)-tsan,$(CHECKED) -DREEL_BUILD_TESTS=ON -DREEL_BUILD_WEB=OFF -DREEL_SANITIZE=thread)
	cmake --build $(BUILD)-tsan -j $(JOBS) --target thread-tests
	ctest --test-dir $(BUILD)-tsan -j $(JOBS) --output-on-failure -R 'threads|^cli-render'

cross:
	@tools/setup.sh build ci
	$(call configure,$(BUILD)-aarch64,$(CROSS) --toolchain cmake/aarch64.cmake -DREEL_BUILD_TESTS=ON)
	cmake --build $(BUILD)-aarch64 -j $(JOBS)
	ctest --test-dir $(BUILD)-aarch64 -j $(JOBS) --output-on-failure
	grep 'comparing .*NEON' -i $(BUILD)-aarch64/Testing/Temporary/LastTest.log

windows:
	@tools/setup.sh build windows
	@tools/windows.py libraries $(BUILD)-windows
	PKG_CONFIG_LIBDIR="$(abspath $(BUILD)-windows)/pkgconfig" PKG_CONFIG_PATH= \
		$(call configure,$(BUILD)-windows,--toolchain cmake/mingw-w64.cmake $(WINDOWS_OPTIONS))
	cmake --build $(BUILD)-windows -j $(JOBS)
	@tools/windows.py package $(BUILD)-windows $(BUILD)/packages

test-windows: all
	@tests/windows/run.sh $(BUILD)

godot:
	@tools/setup.sh build
	$(call configure,$(BUILD))
	cmake --build $(BUILD) -j $(JOBS) --target godot

godot-demo: all
	cmake --build $(BUILD) -j $(JOBS) --target godot-demo
	@echo "Open $(BUILD)/godot/demo/project.godot in Godot 4, with $(BUILD) on the PATH."

godot-test: all godot
	@tools/setup.sh godot
	REEL_BUILD=$(abspath $(BUILD)) tests/godot/run.py

FUZZ_SECONDS ?= 600
fuzz:
	@tools/setup.sh build ci
	$(call configure,$(BUILD)-fuzz,$(CHECKED) -DREEL_BUILD_FUZZ=ON -DREEL_SANITIZE=$(MEMORY_CHECKS))
	cmake --build $(BUILD)-fuzz -j $(JOBS) --target fuzzers
	@fuzz/run.sh $(BUILD)-fuzz $(FUZZ_SECONDS) $(FUZZERS)

lint format:
	@tools/setup.sh build play test bench ci
	@$(MAKE) --no-print-directory npm
	@tools/lint.sh $@

install:
	@tools/setup.sh build
	$(call configure,$(BUILD),-DCMAKE_INSTALL_PREFIX=$(PREFIX))
	cmake --build $(BUILD) -j $(JOBS)
	cmake --install $(BUILD)
	@if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ] && [ "$$(uname)" = Linux ]; then ldconfig; fi

package:
	@tools/setup.sh build package godot-package
	@$(MAKE) --no-print-directory npm
	$(call configure,$(BUILD))
	cmake --build $(BUILD) -j $(JOBS)
	@tools/package.sh $(BUILD)
	@tools/package-godot.sh $(BUILD)

npm: node_modules/.package-lock.json
	@:

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

clean:
	rm -rf $(BUILD) $(addprefix $(BUILD)-,fast asan tsan fuzz lint windows aarch64)
