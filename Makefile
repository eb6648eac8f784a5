BIN := .venv/bin
# Tests of the node mostly wait, so this suits two cores too.
JOBS ?= 3
# A sourced ROS installation must not mix with the ROS wheels in .venv.
unexport PYTHONPATH AMENT_PREFIX_PATH _ROS_WHEELS_BOOTSTRAP_COMPLETE

.PHONY: setup test demo docs check-installs check-versions benchmark

setup: .venv/ready

.venv/ready: setup.py tools/setup.sh $(wildcard tools/requirements-*.txt)
	tools/setup.sh
	touch $@

test: setup
	@$(BIN)/python -c 'import rclpy' 2>/dev/null || echo 'No ROS 2 here: tests that need it skip.'
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/pytest --timeout 180 --numprocesses $(JOBS) --dist loadfile

demo: setup
	$(BIN)/depthface demo --force

docs: setup
	$(BIN)/python tools/parameter_reference.py > docs/parameters.md

check-installs: setup
	tools/check_installs.sh

check-versions: setup
	tools/check_versions.sh

benchmark: setup
	$(BIN)/python -m benchmarks
