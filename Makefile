CARGO = scripts/with-z3 cargo
PULISYNTH = target/release/pulisynth

.PHONY: build install demo test lint bench

build:
	$(CARGO) build --release --locked

install:
	$(CARGO) install --path . --locked

demo: build
	@mkdir -p target/demo
	@echo; echo "== A table with one wrong rule fails a maze"
	$(PULISYNTH) verify specs/broken.rules --counterexample target/demo/maze.txt; test $$? = 1
	@echo; echo "== The repair"
	$(PULISYNTH) repair specs/broken.rules -o target/demo/fixed.rules --strategy none --replay target/demo/repair.html
	@echo; echo "== The same maze passes"
	$(PULISYNTH) run target/demo/fixed.rules target/demo/maze.txt

test:
	$(CARGO) test --locked

lint:
	cargo fmt --check
	$(CARGO) clippy --locked --all-targets -- -D warnings

# BENCH picks benchmarks, and CASES names a folder of further tables: see docs/benchmarks.md.
bench:
	$(CARGO) bench --locked --bench bench -- $(BENCH)
