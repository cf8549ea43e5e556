//! Draws in the grid's centimetres, wherever the host has put the grid.

use std::f32::consts::TAU;

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::ai::world::GridScale;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct Bold;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct Fine;

#[derive(SystemParam)]
pub(super) struct Pen<'w, 's, Width: GizmoConfigGroup> {
    gizmos: Gizmos<'w, 's, Width>,
    scale: Res<'w, GridScale>,
}

impl<Width: GizmoConfigGroup> Pen<'_, '_, Width> {
    pub(super) fn path(&mut self, points: impl IntoIterator<Item = Vec2>, colour: impl Into<Color>) {
        let scale = *self.scale;
        self.gizmos.linestrip(points.into_iter().map(|point| scale.lift(scale.to_world(point), 0.0)), colour);
    }

    pub(super) fn arrow(&mut self, tail: Vec2, tip: Vec2, head: f32, colour: impl Into<Color>) {
        let back = (tail - tip).normalize_or_zero() * head * 0.8;
        self.path([tail, tip, tip + back + back.perp() * 0.7, tip, tip + back - back.perp() * 0.7], colour);
    }

    pub(super) fn ring(&mut self, centre: Vec2, radius: f32, sides: u32, colour: impl Into<Color>) {
        self.path((0..=sides).map(|side| centre + Vec2::from_angle(TAU * side as f32 / sides as f32) * radius), colour);
    }
}
