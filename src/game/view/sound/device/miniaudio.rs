//! Sound on Linux, through miniaudio, which finds its libraries at run time and so needs no headers.

use maudio::{
    audio::sample_rate::SampleRate,
    backend::Backend,
    context::ContextBuilder,
    device::device_builder::{DeviceBuilder, DeviceBuilderOps},
};

use crate::game::view::sound::{Speaker, mixer::Format, synth::RATE};

/// Left to itself, miniaudio would fall back on a device that plays to nobody.
const BACKENDS: [Backend; 3] = [Backend::PulseAudio, Backend::Alsa, Backend::Sndio];
const PERIOD_MILLISECONDS: u32 = 20;

pub(in crate::game::view::sound) struct Device {
    _playing: maudio::device::Device<f32>,
}

impl Device {
    pub(in crate::game::view::sound) fn open(speaker: Speaker) -> Option<Self> {
        // With no device, ALSA prints dozens of lines.
        let _quiet = gag::Gag::stderr();
        let context = ContextBuilder::new().preferred_backends(BACKENDS).build().ok()?;
        let mut device = DeviceBuilder::playback()
            .f32()
            .context(&context)
            .playback_channels(2)
            .sample_rate(SampleRate::Custom(RATE))
            .period_size_millis(PERIOD_MILLISECONDS)
            .with_callback(move |_, output| speaker.fill(output, Format::stereo(RATE)))
            .ok()?;
        device.device_start().ok()?;
        Some(Self { _playing: device })
    }

    pub(in crate::game::view::sound) fn tend(&mut self) {}
}
