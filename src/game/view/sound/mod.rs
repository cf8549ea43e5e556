//! What each game event sounds like, and music that follows how hunted the player is.

mod device;
mod effects;
mod mixer;
mod music;
mod synth;

use std::{
    io::{self, Write},
    sync::{Arc, Mutex},
    thread,
};

use bevy::{ecs::system::SystemParam, prelude::*};
use device::Device;
use effects::Effect;
use mixer::{Format, Mixer};

use super::{
    Pace, Screen, TickSet,
    play::{Happened, Overlay, TimeJumped, in_run},
    stored::Options,
};
use crate::{
    ai::{decisions::Breaches, sim::SimClock, world::Grid},
    game::rules::{DropKind, Exposure, GameEvent, ObjectiveProgress, Outcome, PlayerBody, RunStatus, Stealth, VIEW},
};

/// Nothing is heard from farther off than this, in centimetres.
const EARSHOT: f32 = 2400.0;
/// How far to one side a sound at the screen's edge is.
const WIDTH: f32 = 0.85;
/// A shot that is louder than this is a gun's.
const GUNSHOT: f32 = 4.5;
/// The time between blows on a door, and the least between two alarms, in seconds.
const BLOW_GAP: f32 = 0.4;
const ALARM_GAP: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    let systems = (sound_happenings.run_if(in_run), conduct);
    app.init_resource::<Speaker>().add_systems(Update, systems.chain().after(TickSet));
}

/// Without this, [`plugin`] plays to nobody.
pub(super) fn connect_device(app: &mut App) {
    let speaker = app.world().resource::<Speaker>().clone();
    let Some(device) = Device::open(speaker.clone()) else {
        let _ = writeln!(io::stderr(), "note: there is no sound device, so the game is silent");
        return;
    };
    app.insert_non_send_resource(device).add_systems(Last, |mut device: NonSendMut<Device>| device.tend());
    let make_sounds = move || {
        let ready = Mixer::new();
        speaker.0.lock().map(|mut mixer| *mixer = Some(ready)).is_ok()
    };
    if thread::Builder::new().spawn(make_sounds.clone()).is_err() {
        make_sounds();
    }
}

/// It is empty until the sounds have been made.
#[derive(Resource, Clone, Default)]
struct Speaker(Arc<Mutex<Option<Mixer>>>);

impl Speaker {
    fn fill(&self, output: &mut [f32], format: Format) {
        output.fill(0.0);
        self.with(|mixer| mixer.fill(output, format));
    }

    fn with(&self, work: impl FnOnce(&mut Mixer)) {
        if let Ok(Some(mixer)) = self.0.lock().as_deref_mut() {
            work(mixer);
        }
    }
}

/// Where it is, if not at the player.
fn effect_of(game_event: &GameEvent) -> Option<(Effect, Option<Vec2>)> {
    Some(match *game_event {
        GameEvent::Fired { loudness, .. } => (if loudness > GUNSHOT { Effect::Blast } else { Effect::Bolt }, None),
        GameEvent::Dart { to, .. } => (Effect::Bolt, Some(to)),
        GameEvent::Pulse { .. } => (Effect::Pulse, None),
        GameEvent::Lightning { to, .. } => (Effect::Zap, Some(to)),
        GameEvent::EnemyHit { at, .. } => (Effect::Hit, Some(at)),
        GameEvent::EnemyDied { at, .. } => (Effect::Kill, Some(at)),
        GameEvent::Ambush { at } => (Effect::Ambush, Some(at)),
        GameEvent::Turned { at } | GameEvent::Healed { at } | GameEvent::Summoned { at } => (Effect::Magic, Some(at)),
        GameEvent::WindUp { at } => (Effect::WindUp, Some(at)),
        GameEvent::Spat { at } => (Effect::Spit, Some(at)),
        GameEvent::Slam { at, .. } => (Effect::Slam, Some(at)),
        GameEvent::PlayerHurt { .. } => (Effect::Hurt, None),
        GameEvent::Dashed { .. } | GameEvent::LureThrown { .. } => (Effect::Dash, None),
        GameEvent::PickedUp { kind: DropKind::Experience, .. } => (Effect::Gem, None),
        GameEvent::PickedUp { kind: DropKind::Heart, .. } => (Effect::Heart, None),
        GameEvent::PickedUp { kind: DropKind::Chest, .. } | GameEvent::Collected { .. } => (Effect::Chest, None),
        GameEvent::Noticed(exposure) => (if exposure == Exposure::Seen { Effect::Seen } else { Effect::Heard }, None),
        GameEvent::LureRang { at, .. } => (Effect::Lure, Some(at)),
        GameEvent::Door { at } | GameEvent::FoundKey { at } => (Effect::Door, Some(at)),
        GameEvent::Smashed { at } => (Effect::Smash, Some(at)),
        GameEvent::ShotHitWall { .. } | GameEvent::Said { .. } => return None,
        GameEvent::News(_) => return None,
    })
}

/// In real seconds.
#[derive(Default)]
struct LastHeard {
    alarms: [f32; 2],
    blow: f32,
    /// The work that had been done on doors and walls at the last blow.
    breached: Vec<(IVec2, f32)>,
}

fn sound_happenings(
    (mut happened, mut last): (EventReader<Happened>, Local<LastHeard>),
    (speaker, player, breaches, time): (Res<Speaker>, PlayerBody, Res<Breaches>, Res<Time<Real>>),
) {
    let now = time.elapsed_secs();
    let mut heard: Vec<_> = happened.read().filter_map(|Happened(game_event)| effect_of(game_event)).collect();
    heard.retain(|(effect, _)| match [Effect::Seen, Effect::Heard].iter().position(|alarm| alarm == effect) {
        Some(alarm) => now - std::mem::replace(&mut last.alarms[alarm], now) > ALARM_GAP,
        None => true,
    });
    if now - last.blow > BLOW_GAP {
        let worked_on = breaches.iter().filter(|breach| !last.breached.contains(breach));
        heard.extend(worked_on.map(|(cell, _)| (Effect::Batter, Some(Grid::centre(cell)))));
        (last.blow, last.breached) = (now, breaches.iter().collect());
    }
    // Of several alike, the nearest gets the voice.
    let offset_of = |at: Option<Vec2>| at.map_or(Vec2::ZERO, |at| at - player.position);
    heard.sort_by_key(|&(_, at)| offset_of(at).length() as u32);
    speaker.with(|mixer| {
        for (effect, offset) in heard.into_iter().map(|(effect, at)| (effect, offset_of(at))) {
            let (gain, pan) = (1.0 - offset.length() / EARSHOT, (offset.x / (VIEW.x / 3.0)).clamp(-1.0, 1.0) * WIDTH);
            // The commonest vary a little, or they would drill.
            let speed = if effect >= Effect::Ambush { 1.0 + 0.07 * (now * 977.0).sin() } else { 1.0 };
            if gain > 0.0 {
                mixer.play(effect, gain, pan, speed);
            }
        }
    });
}

#[derive(SystemParam)]
struct Mood<'w> {
    screen: Res<'w, State<Screen>>,
    overlay: Res<'w, Overlay>,
    stealth: Res<'w, Stealth>,
    status: Res<'w, RunStatus>,
    progress: Res<'w, ObjectiveProgress>,
    clock: Res<'w, SimClock>,
}

fn conduct(
    mut jumps: EventReader<TimeJumped>,
    mood: Mood,
    speaker: Res<Speaker>,
    options: Res<Options>,
    pace: Res<Pace>,
) {
    let is_playing = *mood.screen.get() == Screen::Run && matches!(*mood.overlay, Overlay::None | Overlay::Cards);
    let layers = match mood.stealth.exposure(&mood.clock) {
        _ if pace.frozen => [0.0; 3],
        _ if is_playing && mood.progress.is_alarm_ringing(&mood.clock) => [0.6, 1.0, 1.0],
        Exposure::Seen if is_playing => [0.6, 1.0, 1.0],
        Exposure::Heard if is_playing => [1.0, 1.0, 0.0],
        _ => [1.0, 0.0, 0.0],
    };
    let sting = match (*mood.overlay, mood.status.outcome) {
        (Overlay::Cards, _) => Some(Effect::Cards),
        (Overlay::Ended, outcome) => Some(if outcome == Outcome::Won { Effect::Won } else { Effect::Died }),
        _ => None,
    };
    // The ear hears loudness by ratio, so a setting counts as its square.
    let gain_of = |percent: u32| (percent as f32 / 100.0).powi(2);
    let has_jumped = jumps.read().count() > 0;
    speaker.with(|mixer| {
        (mixer.volume, mixer.music) =
            (1.5 * gain_of(options.volume), layers.map(|it| 1.5 * it * gain_of(options.music)));
        sting.filter(|_| mood.overlay.is_changed()).into_iter().for_each(|sting| mixer.play(sting, 1.0, 0.0, 1.0));
        if has_jumped || pace.seek.is_some() {
            mixer.silence();
        }
    });
}
