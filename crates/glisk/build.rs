//! Links the binary at a fixed address on x86-64 Linux.
//!
//! Otherwise the loader patches every table of pointers at each start, which takes longer than checking a shader. The
//! stack, the heap, shared libraries and generated code still get random addresses. `GLISK_PIE=1` turns this off.

fn main() {
    println!("cargo::rerun-if-env-changed=GLISK_PIE");
    let var = |name| std::env::var(name).unwrap_or_default();
    let is_static = var("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if var("TARGET") == "x86_64-unknown-linux-gnu" && !is_static && var("GLISK_PIE") != "1" {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
