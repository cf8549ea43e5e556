//! The upgrade cards.

use bevy::{prelude::*, ui::Val::Px};

use super::{
    menu::{Item, Order, button},
    widget::{FREE, Widget, centred_text, column, heading, icon, pips, row, spread, text},
};
use crate::game::{
    rules::{Armory, Card, Offers, Reward},
    view::{
        Looks,
        input::either,
        palette::{GOLD, ICE, LEAF, MUTED, PAPER, VENOM},
    },
};

pub(super) fn table(world: &World) -> Vec<Widget> {
    let (offers, armory) = (world.resource::<Offers>(), world.resource::<Armory>());
    let more = if offers.owed > 1 { format!("   ·   {} more to come", offers.owed - 1) } else { String::new() };
    let cards = (0..).zip(&offers.cards).map(|(number, reward)| {
        card(number, reward, &Card::of(reward, world.resource(), armory, world.resource()), armory, world.resource())
    });
    let left = offers.rerolls_left(world.resource());
    let label = format!("Reroll, {left} left");
    let reroll =
        (left > 0).then(|| button(offers.cards.len(), &label, either(world, "R", "Y"), Order::Reroll).wide(252.0));
    let how = either(world, "Press its number, click it, or use the arrows and Enter", "Choose with the stick and A");
    vec![
        heading("Choose one", 60.0, GOLD),
        row(16.0, cards).aligned(AlignItems::Stretch),
        row(0.0, reroll),
        text(format!("{how}{more}"), 16.0, MUTED),
    ]
}

fn card(number: u8, reward: &Reward, offer: &Card, armory: &Armory, looks: &Looks) -> Widget {
    let (rank, top) = offer.rank;
    let (picture, tag, colour) = match reward {
        Reward::Weapon(name) if rank == 1 => (name.as_str(), "New weapon".into(), LEAF),
        Reward::Upgrade(name) if rank == 1 => {
            let is_trick = armory.upgrades.get(name).is_some_and(|upgrade| upgrade.stat.is_trick());
            (name.as_str(), if is_trick { "New trick" } else { "New" }.into(), LEAF)
        }
        Reward::Weapon(name) | Reward::Upgrade(name) => (name.as_str(), format!("Rank {rank}"), ICE),
        Reward::Evolution { to, .. } => (to.as_str(), "Evolution".into(), VENOM),
        Reward::Rations => ("heart", "Rest".into(), LEAF),
    };
    let change = |[label, before, after]: &[String; 3]| {
        let before = if before.is_empty() { String::new() } else { format!("{before}  ›") };
        spread([text(label, 16.0, MUTED), row(8.0, [text(before, 16.0, PAPER), text(after, 18.0, LEAF)])])
    };
    let face = [
        heading(&(number + 1).to_string(), 28.0, PAPER).pinned(UiRect { left: Px(12.0), top: Px(12.0), ..FREE }),
        heading(&tag, 20.0, colour),
        icon(looks.icon(picture, armory), 84.0),
        centred_text(&offer.title, 26.0, PAPER),
        pips(rank, top, 11.0, GOLD),
        centred_text(&offer.description, 16.0, MUTED).style(|node| node.min_height = Px(46.0)),
        column(3.0, offer.changes.iter().map(change)).style(|node| node.align_self = AlignSelf::Stretch),
    ];
    let recipe = offer.recipe.as_ref().map(|names| {
        let [weapon, with, to] = names.each_ref().map(|name| icon(looks.icon(name, armory), 30.0));
        let [from, needs, becomes] = names.each_ref().map(|name| armory.title_of(name));
        let words = centred_text(format!("Top-rank {from} and {needs} make {becomes}"), 13.0, MUTED);
        column(2.0, [row(6.0, [weapon, text("+", 18.0, PAPER), with, text("=", 18.0, PAPER), to]), words])
            .justified(JustifyContent::End)
            .style(|node| node.flex_grow = 1.0)
    });
    column(7.0, face).holding(recipe).wide(252.0).framed(16.0, 17.0).with((Item(number.into()), Order::Pick(number)))
}
