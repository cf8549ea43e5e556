//! Menu items, which the keyboard and the mouse work alike.

use bevy::prelude::*;

use super::{
    stage::Showing,
    title::{Field, play_choice, turn_choice},
    widget::{Widget, spread, text},
};
use crate::{
    survival::PlayerInput,
    view::{
        InputCapture, Restart, Screen, TickSet,
        palette::{EDGE, GOLD, MUTED, PANEL, PAPER, RAISED},
        play::{Overlay, keep_replay},
        scene::Shake,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Focus>().add_systems(Update, (operate.before(TickSet), highlight.after(Showing)));
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Button)]
pub(super) enum Order {
    Play,
    /// Moves one of the title's choices on or back.
    Turn(Field, isize),
    GoTo(Screen),
    Quit,
    Resume,
    Restart(Option<u32>),
    KeepReplay,
    SwitchShake,
    Pick(u8),
}

/// A stop for the keyboard. A menu's items are numbered from 0 with no gaps.
#[derive(Component)]
pub(super) struct Item(pub(super) usize);

/// The number of the item that Enter works.
#[derive(Resource, Default)]
struct Focus(usize);

pub(super) fn button(number: usize, label: &str, hint: &str, order: Order) -> Widget {
    spread([text(label, 19.0, PAPER), text(hint, 15.0, MUTED)]).framed(16.0, 7.0).with((Item(number), order))
}

fn operate(
    mut commands: Commands,
    mut focus: ResMut<Focus>,
    buttons: Query<(&Order, &Interaction, Option<&Item>)>,
    mut cursor: EventReader<CursorMoved>,
    (keys, mouse, capture): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>, Res<InputCapture>),
    (overlay, screen): (Res<Overlay>, Res<State<Screen>>),
) {
    if overlay.is_changed() || screen.is_changed() {
        focus.0 = 0;
    }
    // A pointer at rest must not take the focus back from the keyboard.
    let has_moved = cursor.read().count() > 0;
    let mut chosen = None;
    for (&order, interaction, item) in buttons.iter().filter(|_| !capture.pointer) {
        let is_clicked = *interaction == Interaction::Pressed && mouse.just_pressed(MouseButton::Left);
        if let Some(Item(number)) = item.filter(|_| is_clicked || has_moved && *interaction != Interaction::None) {
            focus.0 = *number;
        }
        chosen = is_clicked.then_some(order).or(chosen);
    }

    let items = || buttons.iter().filter_map(|(order, _, item)| Some((*order, item?.0)));
    let focused = items().find(|(_, number)| *number == focus.0).map(|(order, _)| order);
    let count = items().count().max(1);
    for key in keys.get_just_pressed().filter(|_| !capture.keyboard) {
        use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, KeyA, KeyD, KeyS, KeyW, NumpadEnter};
        match (key, focused) {
            (Enter | NumpadEnter, Some(Order::Turn(Field::Seed, _))) => chosen = Some(Order::Play),
            (Enter | NumpadEnter, _) => chosen = focused,
            (ArrowLeft | KeyA, Some(Order::Turn(field, _))) => chosen = Some(Order::Turn(field, -1)),
            (ArrowRight | KeyD, Some(Order::Turn(field, _))) => chosen = Some(Order::Turn(field, 1)),
            (ArrowUp | KeyW | ArrowLeft | KeyA, _) => focus.0 = (focus.0 + count - 1) % count,
            (ArrowDown | KeyS | ArrowRight | KeyD, _) => focus.0 = (focus.0 + 1) % count,
            _ => {}
        }
    }
    if let Some(order) = chosen {
        commands.queue(move |world: &mut World| carry_out(order, world));
    }
}

fn carry_out(order: Order, world: &mut World) {
    match order {
        Order::Play => play_choice(world),
        Order::Turn(field, step) => turn_choice(world, field, step),
        Order::GoTo(screen) => world.resource_mut::<NextState<Screen>>().set(screen),
        Order::Quit => _ = world.send_event(AppExit::Success),
        Order::Resume => world.insert_resource(Overlay::None),
        Order::Restart(seed) => _ = world.send_event(Restart { seed }),
        Order::KeepReplay => keep_replay(world),
        Order::SwitchShake => world.resource_mut::<Shake>().enabled ^= true,
        Order::Pick(card) => world.resource_mut::<PlayerInput>().pick = Some(card),
    }
}

fn highlight(mut items: Query<(&Item, &mut BackgroundColor, &mut BorderColor)>, focus: Res<Focus>) {
    for (Item(number), mut background, mut border) in &mut items {
        (background.0, border.0) = if *number == focus.0 { (RAISED, GOLD) } else { (PANEL, EDGE) };
    }
}
