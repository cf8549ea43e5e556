//! The colours and litter that give each built-in level, and each room that a map dresses, a look of its own.

use bevy::prelude::*;

use crate::{
    ai::level::{Decor, Level},
    game::settings::PROP_LOOKS,
};

/// Colours multiply those of the atlas's blue stone.
pub(super) struct Theme {
    pub(super) floor: Vec3,
    pub(super) wall: Vec3,
    /// How bright it is away from any flame.
    pub(super) moonlight: f32,
    /// The first floor tile, and its variants, each as often as it should come up.
    pub(super) tile: &'static str,
    pub(super) tiles: &'static [u32],
    pub(super) decals: &'static [&'static str],
    pub(super) cells_per_decal: usize,
    /// Cells between torches along a wall.
    pub(super) torch_spacing: i32,
}

const CASTLE: Theme = Theme {
    floor: Vec3::ONE,
    wall: Vec3::ONE,
    moonlight: 1.0,
    tile: "floor_0",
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
    ..CASTLE
};
const HEATH: Theme = Theme {
    floor: Vec3::new(0.8, 1.45, 0.45),
    wall: Vec3::new(1.25, 1.25, 0.65),
    tiles: &[0],
    decals: &["grass", "grass", "grass", "grass", "grass", "grass", "grass", "puddle", "rubble"],
    cells_per_decal: 3,
    torch_spacing: 23,
    ..CASTLE
};
const ASH: Theme = Theme {
    floor: Vec3::new(1.4, 0.85, 0.65),
    wall: Vec3::new(1.6, 0.8, 0.55),
    tiles: &[0, 0, 3, 3, 2],
    decals: &["rubble", "rubble", "bones"],
    cells_per_decal: 12,
    torch_spacing: 13,
    ..CASTLE
};

const fn room(
    tile: &'static str,
    floor: [f32; 3],
    wall: [f32; 3],
    moonlight: f32,
    decals: &'static [&'static str],
) -> Theme {
    let (floor, wall) = (Vec3::from_array(floor), Vec3::from_array(wall));
    Theme { floor, wall, moonlight, tile, tiles: &[0], decals, cells_per_decal: 22, torch_spacing: 11 }
}

const STONE: [f32; 3] = [1.25, 1.15, 0.85];
static ROOMS: [(&str, Theme); 12] = [
    ("yard", room("cobbles", [1.2, 1.15, 0.85], STONE, 1.15, &["grass", "rubble", "puddle"])),
    ("marsh", Theme { torch_spacing: 17, wall: Vec3::from_array(STONE), floor: Vec3::new(0.7, 1.15, 0.5), ..HEATH }),
    ("garden", Theme { decals: &["grass", "grass", "flowers"], floor: Vec3::new(0.8, 1.75, 0.5), ..HEATH }),
    ("stable", Theme { cells_per_decal: 4, ..room("floor_0", [2.0, 1.3, 0.35], [2.0, 1.1, 0.3], 0.8, &["straw"]) }),
    ("barracks", room("planks", [2.0, 1.15, 0.35], [1.7, 1.1, 0.5], 0.75, &[])),
    ("library", room("planks", [1.9, 0.7, 0.3], [0.7, 1.3, 0.5], 0.7, &[])),
    ("chapel", room("chequers", [1.5, 1.6, 1.3], [2.2, 2.0, 1.3], 0.9, &[])),
    ("hall", Theme { decals: &[], moonlight: 0.8, ..SANDSTONE }),
    ("carpet", room("weave", [3.4, 0.35, 0.25], [2.3, 1.4, 0.45], 0.9, &[])),
    ("forge", Theme { moonlight: 0.6, ..ASH }),
    ("vault", room("chequers", [2.3, 1.5, 0.25], [1.1, 0.7, 1.1], 0.7, &[])),
    (
        "crypt",
        Theme {
            moonlight: 0.55,
            floor: Vec3::new(0.7, 1.25, 0.95),
            wall: Vec3::new(0.6, 1.0, 0.7),
            decals: &["bones", "bones", "rubble", "puddle"],
            cells_per_decal: 10,
            ..CASTLE
        },
    ),
];

/// The themes in a patch of a level.
pub(super) struct Themes {
    level: &'static Theme,
    rooms: Vec<(Rect, &'static Theme)>,
}

impl Themes {
    pub(super) fn of(level: &Level, patch: Rect) -> Self {
        let near = level.decor.iter().filter(|decor| !decor.area.intersect(patch).is_empty());
        let rooms = near.filter_map(|decor| Some((decor.area, &ROOMS.iter().find(|(look, _)| *look == decor.look)?.1)));
        let level = match level.name.as_str() {
            "abbey" => &SANDSTONE,
            "moor" => &HEATH,
            "generated" => &ASH,
            _ => &CASTLE,
        };
        Self { level, rooms: rooms.collect() }
    }

    pub(super) fn at(&self, point: Vec2) -> &'static Theme {
        self.rooms.iter().rfind(|(area, _)| area.contains(point)).map_or(self.level, |(_, theme)| theme)
    }
}

/// Those that touch an area. A map with pictures of its own has none.
pub(super) fn props_in(level: &Level, area: Rect) -> impl Iterator<Item = &Decor> {
    let near = level.decor.iter().filter(move |decor| level.art.is_none() && !decor.area.intersect(area).is_empty());
    near.filter(|decor| PROP_LOOKS.contains(&decor.look.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{settings::ROOM_LOOKS, view::atlas::Slot};

    #[test]
    fn every_look_that_a_map_may_name_can_be_drawn() {
        assert_eq!(ROOMS.each_ref().map(|(look, _)| *look), ROOM_LOOKS);
        let of_rooms = ROOMS.iter().flat_map(|(_, theme)| theme.decals.iter().copied().chain([theme.tile]));
        of_rooms.chain(PROP_LOOKS).for_each(|name| assert_ne!(Slot::named(name), Slot::named("blob"), "{name}"));
    }
}
