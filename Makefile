# `make Z3=own` uses the Z3 team's own build even where the system has one.
CARGO = scripts/with-z3 cargo
PULISYNTH = target/release/pulisynth

.PHONY: build install demo test lint bench

build:
	$(CARGO) build --release --locked

install:
	$(CARGO) install --path . --locked

demo: build
	@mkdir -p target/demo
	@echo; echo "== A contest submission with one slip, and its repair"
	$(PULISYNTH) repair specs/robot.cpp -o target/demo/fixed.cpp --strategy none --replay target/demo/repair.html
	@echo; echo "== The two files differ in one line"
	diff specs/robot.cpp target/demo/fixed.cpp; test $$? = 1
	@echo; echo "== Its points now"
	$(PULISYNTH) score target/demo/fixed.cpp

test:
	$(CARGO) test --locked

lint:
	cargo fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings

# BENCH picks benchmarks, and CASES names a folder of further tables: see docs/benchmarks.md.
bench:
	$(CARGO) bench --locked --bench bench -- $(BENCH)
