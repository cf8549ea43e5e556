//! The current objective, under the minimap.

use bevy::{prelude::*, ui::Val::Px};

use super::{
    hud::{MARGIN, on_hud, shows_run},
    stage::AddPart,
    widget::{FREE, Widget, column, icon, minutes_and_seconds, row, text},
};
use crate::{
    ai::{level::Level, sim::SimClock},
    game::{
        replay::Session,
        rules::{Objective, ObjectiveProgress, Objectives, RunStatus, Task},
        view::{
            atlas::Slot,
            palette::{BLOOD, GOLD, MUTED, PAPER},
        },
    },
};

/// Below the tallest minimap.
const TOP: Val = Px(180.0);
const MOST_PLACES: usize = 4;
/// The time left turns red from so many seconds.
const HURRY: f32 = 60.0;

pub(super) fn plugin(app: &mut App) {
    app.add_part(watch, |_, lines| build(lines));
}

/// A picture if it has one, its words, and their colour.
type Line = (Option<&'static str>, String, Color);

fn watch(world: &mut World) -> Option<Vec<Line>> {
    let (status, progress) = (world.resource::<RunStatus>(), world.resource::<ObjectiveProgress>());
    let (objectives, clock) = (world.resource::<Objectives>(), *world.resource::<SimClock>());
    let objective = objectives.current(status).filter(|_| shows_run(world))?;
    let countdown = |seconds: f32| minutes_and_seconds(SimClock::default().after(seconds.max(0.0).ceil()));
    let (picture, figure) = match objective.r#do? {
        Task::Collect => ("relic", format!("{}/{}", progress.collected.len(), objective.points.len())),
        Task::Kill => ("skull", format!("{}/{}", progress.kills_for(objective, status), objective.count.unwrap_or(1))),
        Task::Reach => ("gate", String::new()),
        Task::Survive => ("heart", countdown(objective.seconds - progress.ticks_spent as f32 * clock.dt)),
    };
    let mut lines = vec![(Some(picture), format!("{}  {figure}", title_of(objective)), GOLD)];
    let level = world.resource::<Session>().level_shown();
    let places = progress.goals(objective).filter_map(|goal| place_of(level, goal)).take(MOST_PLACES);
    lines.extend(places.map(|place| (None, place.to_owned(), MUTED)));
    if progress.is_alarm_ringing(&clock) {
        let left = (progress.alarm_ends_at - clock.tick) as f32 * clock.dt;
        lines.push((Some("lure"), format!("Alarm: sealed for {}", countdown(left)), BLOOD));
    }
    let left = objectives.deadline(status).map(|deadline| deadline - status.clock(clock).seconds());
    lines.extend(
        left.map(|left| (Some("clock"), format!("{} left", countdown(left)), if left < HURRY { BLOOD } else { PAPER })),
    );
    Some(lines)
}

pub(super) fn title_of(objective: &Objective) -> String {
    match (objective.r#do, &objective.kind) {
        _ if !objective.title.is_empty() => objective.title.clone(),
        (Some(Task::Collect), _) => "Collect the relics".into(),
        (Some(Task::Kill), Some(kind)) => format!("Kill: {kind}"),
        (Some(Task::Kill), None) => "Kill enemies".into(),
        (Some(Task::Reach), _) => "Reach the mark".into(),
        (Some(Task::Survive) | None, _) => "Survive".into(),
    }
}

fn place_of(level: &Level, point: Vec2) -> Option<&str> {
    level.decor.iter().rfind(|it| !it.title.is_empty() && it.area.contains(point)).map(|it| it.title.as_str())
}

fn build(lines: &[Line]) -> Widget {
    let line = |(picture, words, colour): &Line| {
        let picture = picture.map_or_else(|| Widget::default().sized(24.0, 0.0), |name| icon(Slot::named(name), 24.0));
        row(6.0, [picture, text(words, 16.0, *colour)])
    };
    let panel = column(2.0, lines.iter().map(line)).aligned(AlignItems::Start).framed(10.0, 6.0);
    on_hud(panel.style(|node| node.max_width = Px(280.0)), UiRect { right: MARGIN, top: TOP, ..FREE })
}
