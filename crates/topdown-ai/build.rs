//! Tells the examples and tests that both packages share which one they are in.

fn main() {
    println!("cargo::rerun-if-changed=Cargo.toml");
    println!("cargo::rustc-check-cfg=cfg(lean)");
    println!("cargo::rustc-cfg=lean");
}
