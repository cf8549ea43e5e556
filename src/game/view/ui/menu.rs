//! Menu items, which the keyboard, the mouse and a gamepad work alike.

use bevy::prelude::*;

use super::{
    library::{Listing, open_file, read_shelf},
    pages::Page,
    stage::Showing,
    title::{Field, play_on, turn_choice},
    widget::{Widget, centred_text, spread, text},
};
use crate::game::{
    rules::PlayerInput,
    view::{
        InputCapture, PageRequest, Pressed, Restart, Screen, Tap, TickSet,
        input::Bindings,
        palette::{EDGE, GOLD, MUTED, PANEL, PAPER, RAISED},
        play::{Overlay, download_replay, keep_replay},
        stored::{self, Options, Switch},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Focus>()
        .add_systems(Update, ((rebind, operate).chain().before(TickSet), highlight.after(Showing)));
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Button)]
pub(super) enum Order {
    Play,
    /// Moves a choice on or back.
    Turn(Turn, i32),
    GoTo(Screen),
    Open(Page),
    /// By its place in the [`Listing`].
    OpenFile(usize),
    ResetKeys,
    Quit,
    Resume,
    Restart(Option<u32>),
    KeepReplay,
    DownloadReplay,
    Ask(PageRequest),
    Pick(u8),
    Reroll,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Turn {
    Field(Field),
    Switch(Switch),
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

pub(super) fn arrows_round(turn: Turn, value: Widget) -> [Widget; 3] {
    let arrow = |sign, step| centred_text(sign, 34.0, GOLD).wide(26.0).with(Order::Turn(turn, step));
    [arrow("‹", -1), value, arrow("›", 1)]
}

fn rebind(
    mut commands: Commands,
    mut page: ResMut<Page>,
    mut pressed: ResMut<Pressed>,
    keys: Res<ButtonInput<KeyCode>>,
) {
    if let Page::Keys(Some(control)) = *page
        && let Some(&key) = keys.get_just_pressed().find(|&&key| Bindings::can_bind(key))
    {
        commands.queue(move |world: &mut World| stored::change(world, |it: &mut Options| it.keys.bind(control, key)));
        *page = page.behind();
        pressed.taps.clear();
    }
}

fn operate(
    mut commands: Commands,
    (mut focus, mut pressed, mut page): (ResMut<Focus>, ResMut<Pressed>, ResMut<Page>),
    buttons: Query<(&Order, &Interaction, Option<&Item>)>,
    mut cursor: EventReader<CursorMoved>,
    (mouse, capture): (Res<ButtonInput<MouseButton>>, Res<InputCapture>),
    (overlay, screen): (Res<Overlay>, Res<State<Screen>>),
) {
    if overlay.is_changed() || screen.is_changed() {
        (focus.0, *page) = (0, Page::Closed);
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
    let count = items().count().max(1);
    focus.0 = focus.0.min(count - 1);
    let focused = items().find(|(_, number)| *number == focus.0).map(|(order, _)| order);
    for &tap in &pressed.taps {
        match (tap, focused) {
            (Tap::Back, _) if *page != Page::Closed => chosen = Some(Order::Open(page.behind())),
            (Tap::Confirm, Some(Order::Turn(Turn::Field(Field::Seed), _))) => chosen = Some(Order::Play),
            (Tap::Confirm, _) => chosen = focused,
            (Tap::Step(step), Some(Order::Turn(turn, _))) if step.x != 0 => chosen = Some(Order::Turn(turn, step.x)),
            (Tap::Step(step), _) => focus.0 = (focus.0 as i32 + step.x - step.y).rem_euclid(count as i32) as usize,
            _ => {}
        }
    }
    if chosen.is_some() || *page != Page::Closed {
        pressed.taps.clear();
    }
    if let Some(order) = chosen {
        commands.queue(move |world: &mut World| carry_out(order, world));
    }
}

fn carry_out(order: Order, world: &mut World) {
    match order {
        Order::Play => play_on(world, None),
        Order::Turn(Turn::Field(field), step) => turn_choice(world, field, step),
        Order::Turn(Turn::Switch(switch), step) => stored::change(world, |it: &mut Options| it.turn(switch, step)),
        Order::GoTo(screen) => world.resource_mut::<NextState<Screen>>().set(screen),
        Order::Open(page) => open(page, world),
        Order::OpenFile(index) => {
            world.resource::<Listing>().0.get(index).cloned().into_iter().for_each(|file| open_file(world, &file));
        }
        Order::ResetKeys => stored::change(world, |options: &mut Options| options.keys = default()),
        Order::Quit => _ = world.send_event(AppExit::Success),
        Order::Resume => world.insert_resource(Overlay::None),
        Order::Restart(seed) => _ = world.send_event(Restart { seed }),
        Order::KeepReplay => keep_replay(world),
        Order::DownloadReplay => download_replay(world),
        Order::Ask(request) => _ = world.send_event(request),
        Order::Pick(card) => world.resource_mut::<PlayerInput>().pick = Some(card),
        Order::Reroll => world.resource_mut::<PlayerInput>().reroll = true,
    }
}

fn open(page: Page, world: &mut World) {
    let before = std::mem::replace(&mut *world.resource_mut::<Page>(), page);
    if std::mem::discriminant(&before) != std::mem::discriminant(&page) {
        world.insert_resource(Focus(0));
        if let Page::Files(shelf, _) = page {
            read_shelf(world, shelf);
        }
    }
}

fn highlight(mut items: Query<(&Item, &mut BackgroundColor, &mut BorderColor)>, focus: Res<Focus>) {
    for (Item(number), mut background, mut border) in &mut items {
        (background.0, border.0) = if *number == focus.0 { (RAISED, GOLD) } else { (PANEL, EDGE) };
    }
}
