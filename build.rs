//! Finds Z3, or says at once how to get it.

fn main() {
    println!("cargo::rerun-if-env-changed=Z3_LIBRARY_PATH_OVERRIDE");
    if let Ok(folder) = std::env::var("Z3_LIBRARY_PATH_OVERRIDE") {
        // This comes first on the linker's path, so it wins over a Z3 that pkg-config finds.
        println!("cargo::rustc-link-search=native={folder}");
        // The binary must find a Z3 that was unpacked outside the system's library path.
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    } else if pkg_config::Config::new().atleast_version("4.8.12").cargo_metadata(false).probe("z3").is_err() {
        for line in [
            "pulisynth needs Z3 4.8.12 or later, and pkg-config found none. Do one of these:",
            "  Debian, Ubuntu:  sudo apt-get install libz3-dev pkg-config",
            "  Fedora:          sudo dnf install z3-devel pkgconf",
            "  macOS:           brew install z3 pkg-config",
            "  without root:    clone the repository and run `make install`, which fetches Z3",
            "  your own build:  set Z3_LIBRARY_PATH_OVERRIDE to the folder that holds libz3",
        ] {
            println!("cargo::error={line}");
        }
    }
}
