//! Sound in a browser. Each frame tops up the queue of `web/page/speaker.js`, which runs as far ahead as the frames need.

use wasm_bindgen::prelude::*;

use crate::game::view::sound::{Speaker, mixer::Format};

#[wasm_bindgen(raw_module = "./speaker.js")]
extern "C" {
    #[wasm_bindgen(js_name = framesWanted)]
    fn frames_wanted() -> usize;
    #[wasm_bindgen(js_name = sampleRate)]
    fn sample_rate() -> u32;
    fn enqueue(stereo: &[f32]);
}

pub(in crate::game::view::sound) struct Device(Speaker);

impl Device {
    pub(in crate::game::view::sound) fn open(speaker: Speaker) -> Option<Self> {
        Some(Self(speaker))
    }

    pub(in crate::game::view::sound) fn tend(&mut self) {
        let mut stereo = vec![0.0; 2 * frames_wanted()];
        if !stereo.is_empty() {
            self.0.fill(&mut stereo, Format::stereo(sample_rate()));
            enqueue(&stereo);
        }
    }
}
