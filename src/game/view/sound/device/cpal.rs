//! Sound on Windows and macOS, through cpal. On Windows it starts COM in the mode that winit needs too.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use cpal::{
    ErrorKind, Stream,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};

use crate::{
    game::view::sound::{Speaker, mixer::Format},
    platform::engine::Instant,
};

const RETRY_PERIOD: Duration = Duration::from_secs(1);

pub(in crate::game::view::sound) struct Device {
    _playing: Stream,
    speaker: Speaker,
    is_lost: Arc<AtomicBool>,
    tried_at: Instant,
}

impl Device {
    pub(in crate::game::view::sound) fn open(speaker: Speaker) -> Option<Self> {
        let device = cpal::default_host().default_output_device()?;
        // On macOS, to ask for another format would change the device's for every program.
        let config = device.default_output_config().ok()?.config();
        let format = Format { rate: config.sample_rate, channels: config.channels.into() };
        let is_lost = Arc::new(AtomicBool::new(false));
        let (source, loss) = (speaker.clone(), is_lost.clone());
        let fill = move |output: &mut [f32], _: &_| source.fill(output, format);
        let note_loss = move |error: cpal::Error| {
            let is_over = matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated);
            loss.fetch_or(is_over, Ordering::Relaxed);
        };
        let stream = device.build_output_stream(config, fill, note_loss, None).ok()?;
        stream.play().ok()?;
        Some(Self { _playing: stream, speaker, is_lost, tried_at: Instant::now() })
    }

    /// Windows ends a stream when headphones are plugged in or out.
    pub(in crate::game::view::sound) fn tend(&mut self) {
        if self.is_lost.load(Ordering::Relaxed) && self.tried_at.elapsed() > RETRY_PERIOD {
            self.tried_at = Instant::now();
            if let Some(device) = Self::open(self.speaker.clone()) {
                *self = device;
            }
        }
    }
}
