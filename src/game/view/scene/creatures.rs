//! The enemies on screen, and the marks over their heads.

use bevy::prelude::*;

use super::{
    Canvas, Moment,
    figure::{Figure, paint_figures, side_of},
    quads::{Quads, corners, uv_corners},
    spotlight,
};
use crate::{
    ai::{
        decisions::{Asleep, Brain, EnemyState, Reason, Suspicions},
        locomotion::Body,
        sim::{Faction, Health, SimId},
        world::{Enemy, Kinds},
    },
    game::{
        rules::{Foe, PlayerBody},
        view::{
            Looks, Viewpoint,
            atlas::Slot,
            palette::{BLOOD, GOLD, ICE, INK, LEAF},
        },
    },
};

const ELITE_SCALE: f32 = 1.35;
/// Slower than this is standing, in centimetres a second.
const WALKING: f32 = 30.0;
/// In seconds.
const FLINCH: f32 = 0.16;
const MARK_SHOWN: f32 = 0.9;
/// At most so many marks are on screen, this many centimetres apart.
const MOST_MARKS: usize = 6;
const MARK_GAP: f32 = 120.0;

/// The tint of one that is slowed.
pub(super) const FROZEN: LinearRgba = LinearRgba::rgb(0.6, 1.0, 1.8);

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
    (player, moment): (PlayerBody, Res<Moment>),
    (enemies, sleepers, suspicions): (Query<Seen>, Query<(), With<Asleep>>, Suspicions),
    (kinds, looks, viewpoint): (Res<Kinds>, Res<Looks>, Res<Viewpoint>),
) {
    let moment = &*moment;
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
        if body.speed_factor < 1.0 {
            figure.tint = FROZEN;
        }
        if let Some(shield) = kinds[enemy.kind].shield {
            paint_shield(&mut canvas, figure.at, body.facing, shield.angle, 0.5 * side);
        }
        let age = moment.seconds_since(brain.since());
        let news = mark_of(brain).filter(|_| age < MARK_SHOWN).map(|sprite| Mark::News(sprite, age));
        let stunned = if sleepers.contains(entity) { "hush" } else { "spark" };
        let news = (brain.state() == EnemyState::Stunned).then_some(Mark::News(stunned, age)).or(news);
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
    marked.sort_by(|a, b| a.0.at.distance(player.position).total_cmp(&b.0.at.distance(player.position)));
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
}

pub(super) fn pose(slot: Slot, side: f32, seconds: f32, body: &Body, hurt_at: Option<u32>, moment: &Moment) -> Figure {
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

/// An arc over the width that it covers.
fn paint_shield(quads: &mut Quads, centre: Vec2, facing: Vec2, degrees: f32, radius: f32) {
    let parts = (degrees / 15.0).ceil().max(1.0);
    let point = |part: u32| {
        centre + facing.rotate(Vec2::from_angle(degrees.to_radians() * (part as f32 / parts - 0.5))) * radius
    };
    for (width, colour) in [(24.0, INK), (13.0, ICE)] {
        (0..parts as u32).for_each(|part| quads.line(point(part), point(part + 1), width, [colour; 2]));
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

pub(super) fn paint_health(quads: &mut Quads, figure: &Figure, share: f32, colour: Color) {
    let bar = Rect::from_center_size(figure.feet() - Vec2::Y * 24.0, Vec2::new(figure.side * 0.6, 9.0));
    quads.fill(bar.inflate(4.0), INK);
    quads.fill(Rect { max: Vec2::new(bar.min.x + bar.width() * share, bar.max.y), ..bar }, colour);
}
