//! The tables beside the pause menu and on the end screen.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{
    hud::belongings,
    widget::{Widget, bar, capitalised, column, heading, icon, minutes_and_seconds, row, spread, text},
};
use crate::game::{
    rules::{Armory, Build, Ledger, RunStatus, Stat, Stealth},
    view::{
        Looks,
        atlas::Slot,
        input::{Control, either, label_of, movement_label},
        palette::{BLOOD, GOLD, ICE, MUTED, PAPER},
    },
};

const MOST_BARS: usize = 4;

fn sheet(lines: impl IntoIterator<Item = Widget>) -> Widget {
    column(6.0, lines).justified(JustifyContent::SpaceBetween).wide(400.0).framed(22.0, 16.0)
}

fn pair(label: &str, value: &str) -> Widget {
    spread([text(label, 17.0, MUTED), text(value, 17.0, PAPER)])
}

pub(super) fn controls(world: &World) -> Widget {
    let bound = Control::ALL[Control::Dash as usize..]
        .iter()
        .map(|&(control, label, _)| pair(label, &label_of(control, world)));
    let fixed = [
        ("Pick a card", either(world, "1, 2, 3", "A")),
        ("Reroll the cards", either(world, "R", "Y")),
        ("Pause", either(world, "Esc or P", "Start")),
        ("AI lab and timeline", "F1"),
    ];
    let lines = [heading("Controls", 28.0, ICE), pair("Move", &movement_label(world))];
    sheet(lines.into_iter().chain(bound).chain(fixed.map(|(label, key)| pair(label, key))))
}

pub(super) fn stats(world: &World) -> Widget {
    use Stat::*;
    let lines = [Health, Regeneration, Armor, Damage, FireRate, Range, Speed, DashRate, Magnet, Quiet].map(|stat| {
        let (label, value) = stat.show(world.resource::<Build>().stat(stat, world.resource(), world.resource()));
        pair(label, &value)
    });
    sheet([belongings(world)].into_iter().chain(lines))
}

pub(super) fn score(world: &World) -> Widget {
    let (status, stealth) = (world.resource::<RunStatus>(), world.resource::<Stealth>());
    let figures = [
        ("clock", "Time", minutes_and_seconds(status.clock(*world.resource()).tick)),
        ("skull", "Kills", status.kills.to_string()),
        ("hidden", "By ambush", stealth.ambushes.to_string()),
        ("chest", "Chests taken unseen", stealth.unseen_chests.to_string()),
        ("gem_medium", "Level", status.level().to_string()),
    ];
    let figures = figures.map(|(picture, label, value)| {
        spread([row(8.0, [icon(Slot::named(picture), 28.0), text(label, 18.0, MUTED)]), heading(&value, 28.0, PAPER)])
    });
    sheet(figures.into_iter().chain([belongings(world)]))
}

pub(super) fn harm(world: &World) -> Widget {
    let (ledger, armory, looks) = (world.resource::<Ledger>(), world.resource::<Armory>(), world.resource::<Looks>());
    // An evolution takes over the score of the weapon that it was.
    let mut dealt = BTreeMap::new();
    for (name, amount) in &ledger.dealt {
        let mut held = world.resource::<Build>().weapons.iter().map(|held| &held.name);
        *dealt.entry(held.find(|held| armory.base_of(held) == name).unwrap_or(name).clone()).or_default() += amount;
    }
    let dealt = bars(&dealt, GOLD, |name| (looks.icon(name, armory), armory.title_of(name).to_owned()));
    let taken = bars(&ledger.taken, BLOOD, |name| (looks.of(name), capitalised(name)));
    let [dealt, taken] = [("Damage dealt", dealt), ("Hurt by", taken)].map(|(title, bars)| {
        let none = bars.is_empty().then(|| text("None", 16.0, MUTED));
        column(4.0, [heading(title, 22.0, ICE)])
            .holding(bars)
            .holding(none)
            .style(|node| node.align_self = AlignSelf::Stretch)
    });
    sheet([dealt, taken])
}

/// The largest first.
fn bars(amounts: &BTreeMap<String, f32>, colour: Color, look: impl Fn(&str) -> (Slot, String)) -> Vec<Widget> {
    let mut amounts: Vec<_> = amounts.iter().filter(|(_, amount)| **amount > 0.0).collect();
    amounts.sort_by(|a, b| b.1.total_cmp(a.1));
    let line = |&(name, amount): &(&String, &f32)| {
        let (picture, label) = look(name);
        let label = row(6.0, [icon(picture, 28.0), text(label, 16.0, PAPER).wide(118.0)]);
        let figure = row(0.0, [text(format!("{amount:.0}"), 16.0, PAPER)]).wide(62.0).justified(JustifyContent::End);
        spread([label, bar(110.0, 12.0, amount / amounts[0].1, colour), figure])
    };
    amounts.iter().take(MOST_BARS).map(line).collect()
}
