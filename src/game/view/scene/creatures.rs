//! The player and the enemies on screen, and the marks over their heads.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    Canvas, Moment,
    figure::{Figure, USUAL_SIDE, paint_figures, side_of},
    quads::{Quads, corners, uv_corners},
    spotlight,
};
use crate::{
    ai::{
        decisions::{Brain, EnemyState, Reason, Suspicions},
        locomotion::Body,
        sim::{Faction, Health, SimClock, SimId},
        world::{Enemy, Kinds},
    },
    game::{
        rules::{Foe, PlayerSettings, PlayerTimers},
        view::{
            Looks, Viewpoint,
            atlas::Slot,
            palette::{BLOOD, GOLD, ICE, INK, LEAF},
        },
    },
};

const ELITE_SCALE: f32 = 1.35;
const PLAYER_SIDE: f32 = USUAL_SIDE * 1.1;
/// Slower than this is standing, in centimetres a second.
const WALKING: f32 = 30.0;
/// In seconds.
const FLINCH: f32 = 0.16;
const MARK_SHOWN: f32 = 0.9;
const BLINK: f32 = 0.08;
/// At most so many marks are on screen, this many centimetres apart.
const MOST_MARKS: usize = 6;
const MARK_GAP: f32 = 120.0;
/// The spacing of a dash's after-images, in seconds of travel.
const GHOST_GAP: f32 = 0.03;

/// What is over an enemy's head.
#[derive(Clone, Copy)]
enum Mark {
    /// A sprite that has just popped up, and its age in seconds.
    News(&'static str, f32),
    /// A question mark that is filled to this share.
    Awareness(f32),
}

type Seen<'a> = (Entity, &'a Body, &'a Enemy, &'a SimId, &'a Health, &'a Brain, &'a Foe, &'a Faction);

pub(super) fn paint(
    mut canvas: ResMut<Canvas>,
    mut player: PlayerLook,
    (enemies, suspicions): (Query<Seen>, Suspicions),
    (kinds, looks, viewpoint): (Res<Kinds>, Res<Looks>, Res<Viewpoint>),
) {
    let own_figure = player.figure();
    let moment = &*player.moment;
    let looks: Vec<(Slot, f32)> = kinds.iter().map(|(_, name, kind)| (looks.of(name), side_of(kind))).collect();
    let reach = looks.iter().fold(0.0, |reach, (_, side)| side.max(reach)) * ELITE_SCALE;
    let (mut figures, mut marked, mut singled_out) = (Vec::new(), Vec::new(), None);
    for (entity, body, enemy, id, health, brain, foe, faction) in
        enemies.iter().filter(|(_, body, ..)| moment.shows(body.position, reach))
    {
        let (slot, side) = looks[enemy.kind.index()];
        let side = if foe.elite { side * ELITE_SCALE } else { side };
        let seconds = moment.seconds + (id.get() % 97) as f32 * 0.37;
        let mut figure =
            Figure { faces_left: body.facing.x < 0.0, ..pose(slot, side, seconds, body, foe.hurt_at, moment) };
        if foe.elite {
            canvas.sprite(Slot::named("glow"), figure.at, side * 1.5, GOLD.with_alpha(0.3));
        }
        if *faction == Faction::PLAYER {
            canvas.ring(figure.feet(), side * 0.5, side * 0.3, LEAF.with_alpha(0.8));
            figure.tint = LinearRgba::rgb(0.5, 1.7, 1.2);
        }
        let age = moment.seconds_since(brain.since());
        let news = mark_of(brain).filter(|_| age < MARK_SHOWN).map(|sprite| Mark::News(sprite, age));
        let has_doubts = !brain.state().is_aware() && (!foe.transient || brain.state() != EnemyState::Search);
        let mark = news.or_else(|| Some(Mark::Awareness(has_doubts.then(|| suspicions.of(entity))?.first()?.level)));
        if mark.is_some() || foe.elite {
            marked.push((figure, mark, foe.elite.then(|| health.fraction())));
        }
        figures.push(figure);
        singled_out = singled_out.or((viewpoint.spotlight == Some(*id)).then_some(figure));
    }
    paint_figures(&mut figures, &mut canvas);
    // In a horde only a few near marks are shown, or they would hide it.
    marked.sort_by(|a, b| a.0.at.distance(own_figure.at).total_cmp(&b.0.at.distance(own_figure.at)));
    let mut shown: Vec<Vec2> = Vec::new();
    for (figure, mark, elite_health) in marked {
        let mut above = figure.head();
        if let Some(share) = elite_health {
            canvas.sprite(Slot::named("crown"), above + Vec2::Y * 12.0, 62.0, Color::WHITE);
            paint_health(&mut canvas, &figure, share, GOLD);
            above.y += 50.0;
        }
        let has_room = shown.len() < MOST_MARKS && shown.iter().all(|other| other.distance(above) > MARK_GAP);
        if let Some(mark) = mark.filter(|_| has_room) {
            shown.push(above);
            paint_mark(&mut canvas, mark, above);
        }
    }
    singled_out.into_iter().for_each(|figure| spotlight::paint(figure, &mut canvas));
    // The player is never lost behind a crowd.
    player.paint(own_figure, &mut canvas);
}

fn pose(slot: Slot, side: f32, seconds: f32, body: &Body, hurt_at: Option<u32>, moment: &Moment) -> Figure {
    Figure {
        is_walking: body.velocity.length() > WALKING && moment.seconds_since_end == 0.0,
        flinch: hurt_at.map_or(0.0, |tick| (1.0 - moment.seconds_since(tick) / FLINCH).max(0.0)),
        ..Figure::standing(slot, moment.place(body.position, body.velocity), side, seconds)
    }
}

/// `!` for an enemy that has become sure of the player, and `?` for one that has lost them.
fn mark_of(brain: &Brain) -> Option<&'static str> {
    match (brain.state(), brain.reason()) {
        (EnemyState::Search, Reason::LostPlayer) => Some("question"),
        (state, Reason::SawPlayer | Reason::HeardPlayer | Reason::Sensed | Reason::Called) if state.is_aware() => {
            Some("alert")
        }
        _ => None,
    }
}

fn paint_mark(quads: &mut Quads, mark: Mark, above: Vec2) {
    match mark {
        Mark::News(sprite, age) => {
            let pop = 1.0 + 0.5 * (1.0 - age / 0.15).max(0.0);
            quads.sprite(Slot::named(sprite), above + Vec2::Y * 24.0 * pop, 58.0 * pop, Color::WHITE);
        }
        Mark::Awareness(level) => {
            let (centre, radius) = (above + Vec2::Y * 36.0, Vec2::splat(34.0));
            let (area, disc) = (Rect::from_center_half_size(centre, radius), Slot::named("disc"));
            quads.sprite(disc, centre, 2.4 * radius.x, INK.with_alpha(0.9));
            // The disc fills from the bottom. A picture's y runs down.
            let filled = Rect { max: area.max.with_y(area.min.y.lerp(area.max.y, level)), ..area };
            let uv = Rect { min: disc.uv().min.with_y(disc.uv().max.y.lerp(disc.uv().min.y, level)), ..disc.uv() };
            quads.push(corners(filled), uv_corners(uv), [GOLD.mix(&BLOOD, level * level).into(); 4]);
            quads.sprite(Slot::named("question"), centre, 50.0, Color::WHITE);
        }
    }
}

fn paint_health(quads: &mut Quads, figure: &Figure, share: f32, colour: Color) {
    let bar = Rect::from_center_size(figure.feet() - Vec2::Y * 24.0, Vec2::new(figure.side * 0.6, 9.0));
    quads.fill(bar.inflate(4.0), INK);
    quads.fill(Rect { max: Vec2::new(bar.min.x + bar.width() * share, bar.max.y), ..bar }, colour);
}

#[derive(SystemParam)]
pub(super) struct PlayerLook<'w, 's> {
    player: Single<'w, (&'static Body, &'static Health, &'static PlayerTimers)>,
    settings: Res<'w, PlayerSettings>,
    clock: Res<'w, SimClock>,
    moment: Res<'w, Moment>,
    /// Running straight up or down keeps the side last faced.
    faces_left: Local<'s, bool>,
}

impl PlayerLook<'_, '_> {
    fn figure(&mut self) -> Figure {
        let (body, _, timers) = *self.player;
        if body.facing.x.abs() > 0.1 {
            *self.faces_left = body.facing.x < 0.0;
        }
        let slot = Some(Slot::creature(&self.settings.loadout)).filter(|slot| *slot != Slot::named("blob"));
        let slot = slot.unwrap_or(Slot::named("ranger"));
        Figure {
            faces_left: *self.faces_left,
            ..pose(slot, PLAYER_SIDE, self.moment.seconds, body, timers.hurt_at, &self.moment)
        }
    }

    fn paint(&self, mut figure: Figure, quads: &mut Quads) {
        let (body, health, timers) = *self.player;
        if health.current <= 0.0 {
            return quads.sprite(Slot::named("skull"), figure.at, 90.0, Color::WHITE);
        }
        quads.sprite(Slot::named("glow"), figure.at, 2.2 * PLAYER_SIDE, ICE.with_alpha(0.12));
        let mut figures = Vec::new();
        if self.clock.tick < timers.dash_ends_at {
            let ghosts = (self.moment.seconds_since(timers.dashed_at) / GHOST_GAP) as u32;
            figures.extend((1..=ghosts).map(|ghost| Figure {
                at: figure.at - body.velocity * GHOST_GAP * ghost as f32,
                tint: ICE.with_alpha(0.4 / ghost as f32).into(),
                ..figure
            }));
        } else if self.clock.tick < timers.safe_until && (self.moment.seconds / BLINK) as u32 % 2 == 1 {
            figure.tint.alpha = 0.35;
        }
        figures.push(figure);
        paint_figures(&mut figures, quads);
        if health.current < health.max {
            paint_health(quads, &figure, health.fraction(), BLOOD);
        }
    }
}
