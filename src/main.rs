#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    topdown_survival::run_command_line()
}

/// The page calls the exports below.
#[cfg(target_family = "wasm")]
fn main() {}

/// They are here, and not in the library, so that a host's page does not get them.
#[cfg(target_family = "wasm")]
mod exports {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    pub fn play(query: &str) {
        topdown_survival::play_in_page(query);
    }

    #[wasm_bindgen]
    pub fn verify(replay: &[u8]) -> Result<String, JsError> {
        Ok(topdown_survival::verify_in_page(replay)?)
    }
}
