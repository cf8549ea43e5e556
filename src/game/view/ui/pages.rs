//! Pages that open over the title screen or the pause menu: options, keys, best runs and goals.

use bevy::prelude::*;

use super::{
    library::{self, Shelf},
    menu::{Item, Order, Turn, arrows_round, button},
    stage::{AddPart, Layer, staged},
    title::{best_run_line, chosen_table},
    widget::{Widget, capitalised, column, heading, icon, row, spread, text},
};
use crate::game::{
    settings::Settings,
    view::{
        KeyLayout,
        atlas::Slot,
        input::{Control, either},
        palette::{GOLD, INK, LEAF, MUTED, PAPER},
        stored::{BestRuns, GOALS, Goal, Options, Progress},
    },
};

/// Ten under these rules, and some from before.
const BEST_SHOWN: usize = 15;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Page>().add_part(watch, build);
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Page {
    #[default]
    Closed,
    Options,
    /// With the control that waits for a key.
    Keys(Option<Control>),
    BestRuns,
    Goals,
    /// With the number of entries that come before those shown.
    Files(Shelf, usize),
}

impl Page {
    pub(super) fn behind(self) -> Self {
        match self {
            Self::Keys(Some(_)) => Self::Keys(None),
            Self::Keys(None) => Self::Options,
            _ => Self::Closed,
        }
    }
}

fn watch(world: &mut World) -> Option<(Page, Options)> {
    let page = *world.resource::<Page>();
    (page != Page::Closed).then(|| (page, world.resource::<Options>().clone()))
}

fn build(world: &World, (page, options): &(Page, Options)) -> Widget {
    let (title, lines, items) = match *page {
        Page::Keys(waiting) => ("Keys", Vec::new(), keys(options, waiting, world.resource())),
        Page::BestRuns => ("Best runs", best_runs(world), Vec::new()),
        Page::Goals => ("Goals", goals(world.resource()), Vec::new()),
        Page::Files(shelf, skipped) => library::list(world, shelf, skipped),
        Page::Options | Page::Closed => ("Options", Vec::new(), switches(options)),
    };
    let back = button(items.len(), "Back", either(world, "Esc", "B"), Order::Open(page.behind()));
    let sheet = (!lines.is_empty()).then(|| column(8.0, lines).framed(22.0, 16.0));
    let body = column(8.0, sheet.into_iter().chain(items).chain([back])).aligned(AlignItems::Stretch).wide(640.0);
    staged(Layer::Menu, INK.with_alpha(0.93), [heading(title, 60.0, GOLD), body])
}

fn switches(options: &Options) -> Vec<Widget> {
    let switches = options.switches().into_iter().enumerate().map(|(number, (switch, label, value))| {
        let value = row(0.0, [text(value, 19.0, PAPER)]).justified(JustifyContent::Center).wide(70.0);
        let line = spread([text(label, 19.0, PAPER), row(0.0, arrows_round(Turn::Switch(switch), value))]);
        line.framed(16.0, 0.0).with((Item(number), Order::Turn(Turn::Switch(switch), 1)))
    });
    let mut items: Vec<Widget> = switches.collect();
    items.push(button(items.len(), "Keys", "", Order::Open(Page::Keys(None))));
    items
}

fn keys(options: &Options, waiting: Option<Control>, layout: &KeyLayout) -> Vec<Widget> {
    let line = |(number, (control, label, _))| {
        let key =
            if waiting == Some(control) { "Press a key".into() } else { layout.label_of(options.keys.key_of(control)) };
        button(number, label, &key, Order::Open(Page::Keys(Some(control))))
    };
    let reset = button(Control::ALL.len(), "Back to the usual keys", "", Order::ResetKeys);
    Control::ALL.into_iter().enumerate().map(line).chain([reset]).collect()
}

fn best_runs(world: &World) -> Vec<Widget> {
    let (level, mode) = chosen_table(world);
    let mut lines = vec![text(format!("{}   ·   {}", capitalised(&level), mode.name()), 20.0, PAPER)];
    lines.extend(world.resource::<BestRuns>().on(&level, mode).take(BEST_SHOWN).map(best_run_line));
    lines.extend((lines.len() == 1).then(|| text("None yet with this level and difficulty", 16.0, MUTED)));
    lines
}

fn goals(progress: &Progress) -> Vec<Widget> {
    let armory = Settings::default().armory();
    let line = |goal: &Goal| {
        let of_upgrade = || armory.upgrades.get(goal.reward).map_or("", |upgrade| &upgrade.description);
        let about = armory.weapons.get(goal.reward).map_or_else(of_upgrade, |weapon| &weapon.description);
        let reward = text(format!("{}: {about}", armory.title_of(goal.reward)), 15.0, MUTED);
        let words = column(3.0, [text(goal.task, 19.0, PAPER), reward]).aligned(AlignItems::Start);
        let state = if progress.unlocked.contains(goal.reward) { ("Done", LEAF) } else { ("Locked", MUTED) };
        spread([row(12.0, [icon(Slot::named(goal.reward), 46.0), words]), text(state.0, 17.0, state.1)])
    };
    GOALS.iter().map(line).collect()
}
