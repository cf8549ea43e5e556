//! Draws in the grid's centimetres, wherever the host has put the grid.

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
        self.gizmos.linestrip_2d(points.into_iter().map(|point| self.scale.to_world(point)), colour);
    }

    pub(super) fn arrow(&mut self, tail: Vec2, tip: Vec2, head: f32, colour: impl Into<Color>) {
        let scale = *self.scale;
        self.gizmos
            .arrow_2d(scale.to_world(tail), scale.to_world(tip), colour)
            .with_tip_length(head * scale.units_per_cm());
    }

    pub(super) fn ring(&mut self, centre: Vec2, radius: f32, sides: u32, colour: impl Into<Color>) {
        self.gizmos
            .circle_2d(self.scale.to_world(centre), radius * self.scale.units_per_cm(), colour)
            .resolution(sides);
    }
}
