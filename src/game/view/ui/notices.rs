//! What comes and goes over any screen: news of the waves, toasts, and progress bars.

use bevy::{prelude::*, ui::Val::Px};

use super::{
    hud::shows_run,
    pages::Page,
    stage::{AddPart, Layer, Showing, is_on, staged},
    widget::{Widget, bar, centred_text, column, heading, row},
};
use crate::{
    ai::sim::SimClock,
    game::{
        replay::Session,
        rules::GameEvent,
        view::{
            Pace, Screen, TickSet, Toast,
            palette::{GOLD, ICE, INK, PAPER},
            play::{Baking, Happened, Overlay, TimeJumped},
        },
    },
};

/// News lasts in game seconds, and a toast in real ones.
const NEWS_SECONDS: f32 = 4.5;
const TOAST_SECONDS: f32 = 7.0;
const MAX_LINES: usize = 3;
const NEAR_TOP: UiRect = UiRect { top: Px(138.0), bottom: Val::Auto, ..UiRect::ZERO };
const NEAR_BOTTOM: UiRect = UiRect { top: Val::Auto, bottom: Px(140.0), ..UiRect::ZERO };
const BELOW_MENU: UiRect = UiRect { bottom: Px(6.0), ..NEAR_BOTTOM };
/// Beside the title's menu, and above its best runs.
const BESIDE_TITLE: UiRect = UiRect { left: Px(550.0), right: Px(20.0), top: Px(20.0), bottom: Val::Auto };

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>()
        .add_systems(Update, gather.after(TickSet).before(Showing))
        .add_part(watch_news, |_, news| staged(Layer::Hud, Color::NONE, [lines(news, 21.0, GOLD).pinned(NEAR_TOP)]))
        .add_part(watch_toasts, toasts)
        .add_part(watch_progress, progress);
}

/// Each line with the time at which it goes.
#[derive(Resource, Default)]
struct Notices {
    news: Vec<(String, f32)>,
    toasts: Vec<(String, f32)>,
}

fn gather(
    mut notices: ResMut<Notices>,
    (mut toasts, mut happened, mut jumps): (EventReader<Toast>, EventReader<Happened>, EventReader<TimeJumped>),
    (time, clock): (Res<Time>, Res<SimClock>),
) {
    let is_cut = jumps.read().count() > 0;
    notices.news.retain(|(_, until)| !is_cut && clock.seconds() < *until);
    for Happened(game_event) in happened.read() {
        if let GameEvent::News(line) = game_event {
            notices.news.push((line.clone(), clock.seconds() + NEWS_SECONDS));
        }
    }
    notices.toasts.retain(|(_, until)| time.elapsed_secs() < *until);
    for Toast(line) in toasts.read() {
        notices.toasts.retain(|(other, _)| other != line);
        notices.toasts.push((line.clone(), time.elapsed_secs() + TOAST_SECONDS));
    }
}

fn newest(notices: &[(String, f32)]) -> Option<Vec<String>> {
    let shown = &notices[notices.len().saturating_sub(MAX_LINES)..];
    (!shown.is_empty()).then(|| shown.iter().map(|(line, _)| line.clone()).collect())
}

fn watch_news(world: &mut World) -> Option<Vec<String>> {
    newest(&world.resource::<Notices>().news)
        .filter(|_| shows_run(world) && *world.resource::<Overlay>() == Overlay::None)
}

fn watch_toasts(world: &mut World) -> Option<(Vec<String>, UiRect)> {
    let is_covered = *world.resource::<Overlay>() != Overlay::None || *world.resource::<Page>() != Page::Closed;
    let place = match is_on(world, Screen::Title) {
        _ if is_covered => BELOW_MENU,
        true => BESIDE_TITLE,
        false => NEAR_BOTTOM,
    };
    newest(&world.resource::<Notices>().toasts).map(|toasts| (toasts, place))
}

fn toasts(_: &World, (toasts, place): &(Vec<String>, UiRect)) -> Widget {
    staged(Layer::Notices, Color::NONE, [lines(toasts, 16.0, PAPER).pinned(*place)])
}

fn lines(lines: &[String], size: f32, colour: Color) -> Widget {
    let line =
        |line| row(0.0, [centred_text(line, size, colour)]).framed(16.0, 6.0).style(|node| node.max_width = Px(800.0));
    column(6.0, lines.iter().map(line))
}

fn watch_progress(world: &mut World) -> Option<(&'static str, f32)> {
    if is_on(world, Screen::Loading) {
        return Some(("Loading the level", world.get_resource::<Baking>().map_or(1.0, Baking::progress)));
    }
    let target = world.resource::<Pace>().seek?.min(world.get_resource::<Session>()?.end());
    Some(("Seeking", world.resource::<SimClock>().tick as f32 / target.max(1) as f32))
}

fn progress(_: &World, &(task, share): &(&'static str, f32)) -> Widget {
    let panel = column(12.0, [heading(task, 32.0, PAPER), bar(420.0, 18.0, share, ICE)]).framed(28.0, 20.0);
    staged(Layer::Notices, INK.with_alpha(0.3), [panel])
}
