//! The colours and litter that give each built-in level a look of its own.

use bevy::prelude::*;

/// Colours multiply those of the atlas's blue stone.
pub(super) struct Theme {
    pub(super) floor: Vec3,
    pub(super) wall: Vec3,
    /// Variants of the floor tile, each as often as it should come up.
    pub(super) tiles: &'static [u32],
    pub(super) decals: &'static [&'static str],
    pub(super) cells_per_decal: usize,
    /// Cells between torches along a wall.
    pub(super) torch_spacing: i32,
}

const CASTLE: Theme = Theme {
    floor: Vec3::ONE,
    wall: Vec3::ONE,
    tiles: &[0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5],
    decals: &["grass", "grass", "rubble", "rubble", "bones", "puddle"],
    cells_per_decal: 26,
    torch_spacing: 7,
};
const SANDSTONE: Theme = Theme {
    floor: Vec3::new(1.7, 1.15, 0.48),
    wall: Vec3::new(2.3, 1.4, 0.45),
    tiles: &[1, 1, 1, 2, 2, 2, 1, 2, 3],
    decals: &["grass", "rubble"],
    cells_per_decal: 40,
    torch_spacing: 11,
};
const HEATH: Theme = Theme {
    floor: Vec3::new(0.8, 1.45, 0.45),
    wall: Vec3::new(1.25, 1.25, 0.65),
    tiles: &[0],
    decals: &["grass", "grass", "grass", "grass", "grass", "grass", "grass", "puddle", "rubble"],
    cells_per_decal: 3,
    torch_spacing: 23,
};
const ASH: Theme = Theme {
    floor: Vec3::new(1.4, 0.85, 0.65),
    wall: Vec3::new(1.6, 0.8, 0.55),
    tiles: &[0, 0, 3, 3, 2],
    decals: &["rubble", "rubble", "bones"],
    cells_per_decal: 12,
    torch_spacing: 13,
};

impl Theme {
    pub(super) fn of(level: &str) -> &'static Self {
        match level {
            "abbey" => &SANDSTONE,
            "moor" => &HEATH,
            "generated" => &ASH,
            _ => &CASTLE,
        }
    }
}
