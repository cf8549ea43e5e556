//! What enemies call out, over their heads.

use bevy::{prelude::*, text::TextLayoutInfo};

use super::{CANVAS_DEPTH, Canvas, Moment};
use crate::{
    ai::{locomotion::Body, sim::SimId},
    game::{
        rules::GameEvent,
        view::{
            Screen,
            palette::{INK, PAPER},
            play::{Happened, TimeJumped},
        },
    },
};

/// So many lines are on screen at most, each for so many seconds.
const MOST: usize = 2;
const SHOWN: f32 = 1.8;
/// Letters are rasterised at this size, which is one to one on a screen of 1080 rows.
const FONT_SIZE: f32 = 27.0;
const CM_A_PIXEL: f32 = 5.0 / 3.0;
/// Round the words, in pixels.
const PADDING: Vec2 = Vec2::new(20.0, 6.0);
/// How far above a body its line is, clear of its mark. In centimetres.
const LIFT: f32 = 185.0;

#[derive(Component)]
pub(super) struct Line {
    speaker: SimId,
    /// In game seconds.
    began: f32,
}

pub(super) fn stage_lines(
    mut commands: Commands,
    (mut happened, mut jumps): (EventReader<Happened>, EventReader<TimeJumped>),
    lines: Query<(Entity, &Line)>,
    (moment, screen): (Res<Moment>, Res<State<Screen>>),
) {
    let is_stale = jumps.read().count() > 0 || *screen != Screen::Run;
    let said = happened.read().filter_map(|Happened(event)| match *event {
        GameEvent::Said { speaker, at, line } if moment.shows(at, -LIFT) => Some((speaker, line)),
        _ => None,
    });
    let newest = said.last().filter(|_| !is_stale);
    let mut kept: Vec<_> = lines.iter().collect();
    kept.sort_by(|(_, a), (_, b)| b.began.total_cmp(&a.began));
    for (rank, (entity, line)) in kept.into_iter().enumerate() {
        let makes_way = newest.is_some_and(|(speaker, _)| speaker == line.speaker || rank + 1 >= MOST);
        if is_stale || makes_way || moment.seconds - line.began > SHOWN {
            commands.entity(entity).despawn();
        }
    }
    if let Some((speaker, words)) = newest {
        let look =
            (TextFont::from_font_size(FONT_SIZE), TextColor(PAPER), Transform::from_scale(Vec3::splat(CM_A_PIXEL)));
        commands.spawn((Line { speaker, began: moment.seconds }, Text2d::new(words), look));
    }
}

/// A line goes with its speaker, and ends with it.
pub(super) fn paint(
    mut canvas: ResMut<Canvas>,
    mut lines: Query<(&Line, &TextLayoutInfo, &mut Transform, &mut Visibility)>,
    bodies: Query<(&SimId, &Body)>,
    moment: Res<Moment>,
) {
    for (line, words, mut transform, mut visibility) in &mut lines {
        let Some((_, body)) = bodies.iter().find(|(id, _)| **id == line.speaker) else {
            *visibility = Visibility::Hidden;
            continue;
        };
        let at = moment.place(body.position, body.velocity) + Vec2::Y * (LIFT + 2.0 * body.radius);
        let size = (words.size + PADDING) * CM_A_PIXEL;
        canvas.fill(Rect::from_center_size(at, size), INK.with_alpha(0.9));
        transform.translation = at.extend(CANVAS_DEPTH + 1.0);
    }
}
