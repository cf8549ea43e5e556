//! Shares the keyboard and the pointer between the lab and the game.

use bevy::prelude::*;
use bevy_egui::{
    EguiContext, EguiInput, EguiPreUpdateSet,
    egui::{self, Key},
};

use crate::{ai::lab::AiLab, game::view::InputCapture};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, withhold_keys.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass));
}

pub(super) fn report(context: &egui::Context, world: &mut World) {
    *world.resource_mut::<InputCapture>() = InputCapture {
        keyboard: is_typing(context),
        pointer: context.is_pointer_over_area() || context.is_using_pointer(),
        panel_open: world.resource::<AiLab>().is_open,
    };
}

fn withhold_keys(mut windows: Query<(&mut EguiContext, &mut EguiInput)>) {
    for (mut context, mut input) in &mut windows {
        keep_typing_only(&mut input.events, is_typing(context.get_mut()));
    }
}

fn is_typing(context: &egui::Context) -> bool {
    context.memory(|memory| memory.focused()).is_some_and(|id| egui::TextEdit::load_state(context, id).is_some())
}

/// Enter itself, and not a Tab that stands in for it.
pub(super) fn pressed_enter(context: &egui::Context) -> bool {
    let is_enter = |event: &egui::Event| matches!(event, egui::Event::Key { key: Key::Enter, pressed: true, physical_key, .. } if *physical_key != Some(Key::Tab));
    context.input(|input| input.events.iter().any(is_enter))
}

/// Left alone, egui would move its focus on Tab, and then take Space and the arrows as its own.
pub(super) fn keep_typing_only(events: &mut Vec<egui::Event>, is_typing: bool) {
    events.retain_mut(|event| match event {
        egui::Event::Key { key, pressed, .. } => {
            // Tab finishes the field, instead of opening the next one.
            if *key == Key::Tab {
                *key = Key::Enter;
            }
            is_typing || !*pressed
        }
        // A paste arrives as text, and every field holds one line.
        egui::Event::Text(text) => {
            text.retain(|letter| !letter.is_control());
            true
        }
        _ => true,
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Presses a key over a field and a button. Returns whether the button fired.
    fn press(context: &egui::Context, key: Key, focus_field: bool) -> bool {
        let mut events =
            vec![egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: default() }];
        keep_typing_only(&mut events, is_typing(context));
        let mut fired = false;
        let _ = context.run(egui::RawInput { events, ..default() }, |context| {
            egui::CentralPanel::default().show(context, |ui| {
                let field = ui.text_edit_singleline(&mut String::new());
                if focus_field {
                    field.request_focus();
                }
                fired = ui.button("Restart").clicked();
            });
        });
        fired
    }

    #[test]
    fn tab_and_space_never_reach_a_widget() {
        let context = egui::Context::default();
        for key in [Key::Tab, Key::Tab, Key::Space, Key::Enter] {
            assert!(!press(&context, key, false));
            assert!(!is_typing(&context));
        }
    }

    #[test]
    fn a_field_holds_the_keyboard_until_tab() {
        let context = egui::Context::default();
        press(&context, Key::W, true);
        press(&context, Key::W, false);
        assert!(is_typing(&context));
        press(&context, Key::Tab, false);
        assert!(!press(&context, Key::Space, false));
        assert!(!is_typing(&context));
    }
}
