//! Stops a build for a system whose processes this crate cannot control, with one clear error.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux" | "macos") => {}
        Ok("windows") => println!(
            "cargo::error=boyi does not run on Windows itself. Build and use it in WSL: run `wsl --install`."
        ),
        _ => println!("cargo::error=boyi runs only on Linux and macOS, and on Windows in WSL."),
    }
}
