//! The horde pools what its members sense into one last contact.

use bevy::prelude::*;

use super::{Exposure, Stealth, StealthSettings};
use crate::{
    ai::api::*,
    game::rules::{GameEvent, GameEvents, PlayerTimers},
};

/// The horde is asked once in this many ticks, and whenever a weapon sounds.
const PERIOD: u32 = 6;
/// How long each counts for, in seconds. Hearing outlasts the pause between two shots.
const SEEN_FOR: f32 = 0.5;
const HEARD_FOR: f32 = 1.5;

pub(in crate::game::rules) fn keep_contact(
    (mut stealth, mut game_events): (ResMut<Stealth>, ResMut<GameEvents>),
    player: Single<(Entity, &Body, &Conspicuous), With<PlayerTimers>>,
    enemies: Query<(&Enemy, &Faction, &Body, &Brain)>,
    (kinds, alliances, senses, settings): (Res<Kinds>, Res<Alliances>, Res<SenseSettings>, Res<StealthSettings>),
    (grid, clock): (Res<Grid>, Res<SimClock>),
) {
    stealth.contact_age = stealth.contact_age.saturating_add(1);
    let is_chased = stealth.exposure(&clock) > Exposure::Hidden;
    stealth.chased_for = if is_chased { stealth.chased_for.saturating_add(1) } else { 0 };
    let noise = std::mem::take(&mut stealth.noise);
    if noise <= 0.0 && !clock.tick.is_multiple_of(PERIOD) {
        return;
    }
    let (player, at, to_eye, lure) = (player.0, player.1.position, player.2.to_eye, stealth.lure(&clock));
    let shows_from = if grid.kind(Grid::cell_at(at)) == CellKind::TallGrass { senses.grass_sight } else { f32::MAX };
    let (mut exposure, mut is_lured) = (Exposure::Hidden, false);
    for (enemy, _, body, brain) in enemies.iter().filter(|it| alliances.are_hostile(*it.1, Faction::PLAYER)) {
        let (kind, distance) = (&kinds[enemy.kind_id()], body.position.distance(at));
        // One that is alert knows more than it senses, and keeps that to itself.
        let keen = if brain.senses_target() && brain.target() == Some(player) { senses.keep_range } else { 0.0 };
        let hears =
            |place: Vec2, loudness: f32| grid.carries(place, body.position, kind.hearing * loudness, kind.muffle);
        if exposure < Exposure::Seen
            && distance < (kind.sight * to_eye).min(shows_from) * keen
            && grid.sees(body.position, at)
        {
            exposure = Exposure::Seen;
        } else if hears(at, keen.max(noise)) {
            exposure = exposure.max(Exposure::Heard);
        }
        is_lured |= keen == 0.0 && lure.is_some_and(|lure| hears(lure, settings.lure_loudness));
        if exposure == Exposure::Seen && is_lured == lure.is_some() {
            break;
        }
    }
    if exposure > stealth.exposure(&clock) {
        game_events.note(GameEvent::Noticed(exposure));
    }
    if exposure == Exposure::Seen {
        stealth.seen_until = clock.after(SEEN_FOR);
    }
    if exposure > Exposure::Hidden {
        (stealth.heard_until, stealth.contact, stealth.contact_age) = (clock.after(HEARD_FOR), at, 0);
    }
    if let Some(lure) = lure.filter(|_| is_lured) {
        (stealth.contact, stealth.contact_age) = (lure, 0);
    }
}

pub(in crate::game::rules) fn pass_on_callouts(
    mut callouts: EventReader<Callout>,
    mut game_events: ResMut<GameEvents>,
    ids: Query<&SimId>,
) {
    for (callout, &speaker) in callouts.read().filter_map(|callout| Some((callout, ids.get(callout.entity).ok()?))) {
        game_events.note(GameEvent::Said { speaker, at: callout.at, line: callout.line() });
    }
}
