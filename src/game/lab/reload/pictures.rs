//! Redraws a kind when its own picture is saved. No rule reads a picture, so the run goes on as it was.

use std::path::PathBuf;

use bevy::prelude::*;

use crate::game::{
    lab::file_status::Outcome,
    settings::{Tuning, read_picture},
    view::Looks,
};

pub(super) fn files(world: &World) -> Vec<PathBuf> {
    world.resource::<Tuning>().pictures().map(|(_, path)| path).collect()
}

pub(super) fn poll(world: &mut World, saved: &[PathBuf]) -> Option<Outcome> {
    let first = saved.first()?;
    if let Some(error) = saved.iter().find_map(|path| read_picture(path).err()) {
        return Some(Err(error.to_string()));
    }
    world.get_resource_mut::<Looks>()?.forget();
    Some(Ok(format!("Reloaded {}", first.display())))
}
