//! The system's sound device, through miniaudio, which finds its libraries at run time and so needs no headers.

use std::sync::{Arc, Mutex};

use maudio::{
    MaResult,
    audio::sample_rate::SampleRate,
    backend::Backend,
    context::ContextBuilder,
    device::{
        Device,
        device_builder::{DeviceBuilder, DeviceBuilderOps},
    },
};

use super::{mixer::Mixer, synth::RATE};

/// Left to itself, miniaudio would fall back on a device that plays to nobody.
const BACKENDS: [Backend; 6] =
    [Backend::Wasapi, Backend::DSound, Backend::CoreAudio, Backend::PulseAudio, Backend::Alsa, Backend::Sndio];
const PERIOD_MILLISECONDS: u32 = 20;

/// It is empty until the sounds have been made.
pub(super) type SharedMixer = Arc<Mutex<Option<Mixer>>>;

/// It plays until it is dropped.
pub(super) fn open(mixer: SharedMixer) -> MaResult<Device<f32>> {
    // With no device, ALSA prints dozens of lines.
    #[cfg(unix)]
    let _quiet = gag::Gag::stderr();
    let context = ContextBuilder::new().preferred_backends(BACKENDS).build()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Custom(RATE))
        .period_size_millis(PERIOD_MILLISECONDS)
        .with_callback(move |_, output| match mixer.lock().as_deref_mut() {
            Ok(Some(mixer)) => mixer.fill(output),
            _ => output.fill(0.0),
        })?;
    device.device_start()?;
    Ok(device)
}
