//! The rail of the timeline, and the marks along it.

use bevy::prelude::*;
use bevy_egui::egui::{self, Painter, Pos2, RichText, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::{
    LEAD_IN,
    marks::{MarkKind, Marks},
    seek,
};
use crate::{
    ai::{
        lab::kit::{clock_time, note},
        overlay::palette::{self, Tint},
        sim::{SimClock, SimId},
    },
    game::{lab::faults::FaultMarks, replay::Session, view::Pace},
};

/// In points.
const HEIGHT: f32 = 32.0;
const RAIL_HEIGHT: f32 = 6.0;
/// From the rail to the rows of marks above and below it.
const LANE: f32 = 10.5;
/// How near a mark the pointer picks it. It falls short of the rail, so a click on that is exact.
const REACH: f32 = 6.5;

/// Later ones are drawn over earlier ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Hit,
    Edit,
    LevelUp,
    Event,
    Fault,
}

const LEGEND: [(Sign, &str); 5] = [
    (Sign::Hit, "hit"),
    (Sign::LevelUp, "level-up"),
    (Sign::Event, "event"),
    (Sign::Edit, "edit"),
    (Sign::Fault, "fault"),
];

impl Sign {
    fn tint(self) -> Tint {
        match self {
            Self::Hit => palette::ACTUAL,
            Self::Edit => palette::CAUTION,
            Self::LevelUp => palette::GOOD,
            Self::Event => palette::FORECAST,
            Self::Fault => palette::BAD,
        }
    }

    /// How far below the rail it stands.
    fn lane(self) -> f32 {
        match self {
            Self::Hit => LANE,
            Self::Fault => 0.0,
            Self::Edit | Self::LevelUp | Self::Event => -LANE,
        }
    }

    fn paint(self, painter: &Painter, at: Pos2) {
        let corners: &[(f32, f32)] = match self {
            Self::Hit => &[(-1.0, -4.0), (1.0, -4.0), (1.0, 4.0), (-1.0, 4.0)],
            Self::Edit => &[(0.0, 5.0), (-4.0, -3.0), (4.0, -3.0)],
            Self::LevelUp => &[(0.0, -5.0), (4.5, 4.0), (-4.5, 4.0)],
            Self::Event => &[(-4.0, -4.0), (4.0, -4.0), (4.0, 4.0), (-4.0, 4.0)],
            Self::Fault => &[(0.0, -7.0), (5.0, 0.0), (0.0, 7.0), (-5.0, 0.0)],
        };
        let outline = if self == Self::Hit { Stroke::NONE } else { Stroke::new(1.0, palette::NIGHT) };
        let corners = corners.iter().map(|&corner| at + corner.into()).collect();
        painter.add(Shape::convex_polygon(corners, self.tint(), outline));
    }
}

struct Pin<'a> {
    sign: Sign,
    tick: u32,
    words: &'a dyn std::fmt::Display,
    culprit: Option<SimId>,
}

fn pins(world: &World) -> Vec<Pin<'_>> {
    let session = world.resource::<Session>();
    let pin = |sign, tick, words| Pin { sign, tick, words, culprit: None };
    let mut pins = Vec::from_iter(session.edit_ticks().map(|tick| pin(Sign::Edit, tick, &"An edit")));
    for (&tick, marks) in world.resource::<Marks>().0.range(..=session.end()) {
        pins.extend(marks.iter().map(|mark| match mark.kind {
            MarkKind::Hit => pin(Sign::Hit, tick, &mark.words),
            MarkKind::LevelUp => pin(Sign::LevelUp, tick, &mark.words),
            MarkKind::Event => pin(Sign::Event, tick, &mark.words),
        }));
    }
    for fault in &world.resource::<FaultMarks>().faults {
        pins.push(Pin { culprit: fault.ids.first().copied(), ..pin(Sign::Fault, fault.tick, fault) });
    }
    pins.sort_by_key(|pin| pin.sign);
    pins
}

/// Returns the culprit of a fault that was clicked.
pub(super) fn show(ui: &mut Ui, world: &World, pace: &mut Pace) -> Option<SimId> {
    let (session, tick) = (world.resource::<Session>(), world.resource::<SimClock>().tick);
    let (frame, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    let (rail, end) = (frame.shrink2(vec2(6.0, (HEIGHT - RAIL_HEIGHT) / 2.0)), session.end().max(1) as f32);
    let x_at = |tick: u32| rail.left() + rail.width() * (tick as f32 / end).min(1.0);
    let tick_at = |x: f32| (((x - rail.left()) / rail.width()).clamp(0.0, 1.0) * end).round() as u32;
    let place = |pin: &Pin| pos2(x_at(pin.tick), rail.center().y + pin.sign.lane());
    let mut pins = pins(world);
    // A long stroke of paint is thousands of edits.
    pins.dedup_by_key(|pin| (pin.sign, x_at(pin.tick) as i32));

    let pointed_at = response.hover_pos().and_then(|pointer| {
        let gap = |pin: &&Pin| place(pin).distance(pointer);
        pins.iter().rev().min_by(|a, b| gap(a).total_cmp(&gap(b))).filter(|pin| gap(pin) <= REACH)
    });
    let picked = pointed_at.filter(|_| response.clicked());
    if let Some(pin) = picked {
        seek(pace, pin.tick.saturating_sub(LEAD_IN));
    } else if let Some(pointer) = response.interact_pointer_pos() {
        seek(pace, tick_at(pointer.x).min(session.end()));
    }

    let painter = ui.painter();
    painter.rect_filled(rail, 3.0, palette::EDGE);
    painter.rect_filled(rail.with_max_x(x_at(tick)), 3.0, palette::MOON.faded(0.7));
    let (snapshots, bytes) = session.snapshot_summary();
    for &snapshot in &snapshots {
        painter.vline(x_at(snapshot), rail.y_range(), Stroke::new(1.5, palette::PANEL));
    }
    pins.iter().for_each(|pin| pin.sign.paint(painter, place(pin)));
    if let Some(mismatch) = &session.mismatch {
        painter.vline(x_at(mismatch.tick), frame.y_range(), Stroke::new(2.0, palette::BAD));
    }
    let handle = pos2(x_at(pace.seek.unwrap_or(tick)), rail.center().y);
    painter.circle(handle, 6.5, palette::TEXT, Stroke::new(1.5, palette::NIGHT));

    if let Some(target) = response.hover_pos().map(|pointer| pointed_at.map_or(tick_at(pointer.x), |pin| pin.tick)) {
        response.on_hover_ui_at_pointer(|ui| {
            ui.label(format!("{}, tick {target}", clock_time(target, &default())));
            if let Some(pin) = pointed_at {
                ui.label(RichText::new(pin.words.to_string()).color(pin.sign.tint()));
                note(ui, "Click to see it from two seconds before.");
            }
            legend(ui);
            note(ui, format!("The gaps are {} snapshots, of {:.1} MB.", snapshots.len(), bytes as f32 / 1e6));
        });
    }
    picked?.culprit
}

fn legend(ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (sign, meaning) in LEGEND {
            let (swatch, _) = ui.allocate_exact_size(egui::Vec2::splat(12.0), Sense::hover());
            sign.paint(ui.painter(), swatch.center());
            note(ui, meaning);
        }
    });
}
