//! The colours that the scene and the menus share. They are taken from the atlas.

use bevy::prelude::*;

pub(super) const INK: Color = hex(0x0d0a17);
pub(super) const PANEL: Color = hex(0x191630);
pub(super) const RAISED: Color = hex(0x2a2750);
pub(super) const EDGE: Color = hex(0x46467a);
pub(super) const MUTED: Color = hex(0xb0b4d8);
pub(super) const PAPER: Color = hex(0xf7f5ff);
pub(super) const GOLD: Color = hex(0xffd23f);
pub(super) const EMBER: Color = hex(0xff9a3c);
pub(super) const BLOOD: Color = hex(0xf43b4f);
pub(super) const ICE: Color = hex(0x7fe3ff);
pub(super) const LEAF: Color = hex(0x6df0a2);
pub(super) const VENOM: Color = hex(0xff4fd8);
pub(super) const OAK: Color = hex(0xb9773c);
pub(super) const IRON: Color = hex(0x6b6f94);
pub(super) const MIRE: Color = hex(0x523a26);
pub(super) const MOSS: Color = hex(0x4c9a4f);
pub(super) const POOL: Color = hex(0x1f5591);

const fn hex(rgb: u32) -> Color {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color::srgb(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

/// A key and its locks have one colour, which its name decides.
pub(super) fn key_colour(name: &str) -> Color {
    match name {
        "iron" | "silver" => MUTED,
        "gold" => GOLD,
        _ => [EMBER, ICE, LEAF, VENOM, BLOOD, GOLD][name.bytes().map(usize::from).sum::<usize>() % 6],
    }
}
