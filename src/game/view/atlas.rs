//! The one picture that holds every sprite, and the names of its slots.

use std::{collections::HashMap, sync::LazyLock};

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use image::{Rgba, RgbaImage, imageops};

use crate::game::rules::Armory;

pub(super) const ATLAS: Handle<Image> = Handle::weak_from_u128(0x5d1c_7a0e_83b4_4f6a_9c21_e07b_64d9_a3f8);
/// The distance from one letter to the next, as a share of a slot.
pub(super) const LETTER_ADVANCE: f32 = 0.68;

/// In pixels.
pub(super) const SLOT_SIDE: u32 = 128;
const TILE_BORDER: f32 = 4.0;
const GLOW_RADIUS: f32 = 59.0;
/// In slots. The rows after the drawn ones are for the looks that settings ask for.
const LAYOUT: UVec2 = UVec2::new(16, 20);
const DRAWN_ROWS: u32 = 13;
const LETTERS: &str = "0123456789:ABCDEFGHIJKLMNOPQRSTUVWXYZ";

static SLOTS: LazyLock<HashMap<String, Slot>> = LazyLock::new(|| {
    let places: HashMap<String, [u32; 2]> =
        toml::from_str(include_str!("../../../assets/art/atlas.toml")).expect("the atlas index is valid");
    places.into_iter().map(|(name, [column, row])| (name, Slot(row * LAYOUT.x + column))).collect()
});

pub(super) fn plugin(app: &mut App) {
    let atlas = Atlas::default();
    app.world_mut().resource_mut::<Assets<Image>>().insert(&ATLAS, atlas.texture());
    app.insert_resource(atlas);
}

/// A square of the atlas, counted along its rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slot(u32);

impl Slot {
    /// Settings can name things that have no picture. Those get `blob`.
    pub(super) fn named(name: &str) -> Self {
        SLOTS.get(name).copied().unwrap_or_else(|| SLOTS["blob"])
    }

    /// An evolution that has no picture gets that of the weapon that it comes from.
    pub(super) fn belonging(name: &str, armory: &Armory) -> Self {
        Self::named(if SLOTS.contains_key(name) { name } else { armory.base_of(name) })
    }

    /// A creature's two frames. A kind that is named after any other picture gets `blob`.
    pub(super) fn creature(name: &str) -> Self {
        Self(Self::named(name).0.min(Self::named("blob").0))
    }

    /// The first slot of each unused pair.
    pub(super) fn spare_pairs() -> impl Iterator<Item = Self> {
        (DRAWN_ROWS * LAYOUT.x..LAYOUT.element_product()).step_by(2).map(Self)
    }

    pub(super) fn letter(letter: char) -> Option<Self> {
        LETTERS.find(letter.to_ascii_uppercase()).map(|index| Self::named("lettering").variant(index as u32))
    }

    /// Frames and variants follow the first one.
    pub(super) fn variant(self, index: u32) -> Self {
        Self(self.0 + index)
    }

    pub(super) fn pixels(self) -> Rect {
        let corner = (UVec2::new(self.0 % LAYOUT.x, self.0 / LAYOUT.x) * SLOT_SIDE).as_vec2();
        Rect::from_corners(corner, corner + SLOT_SIDE as f32)
    }

    pub(super) fn uv(self) -> Rect {
        to_uv(self.pixels())
    }

    /// Without the border that keeps a tile's neighbours from bleeding in.
    pub(super) fn tile_uv(self) -> Rect {
        to_uv(self.pixels().inflate(-TILE_BORDER))
    }
}

fn to_uv(pixels: Rect) -> Rect {
    let size = (LAYOUT * SLOT_SIDE).as_vec2();
    Rect { min: pixels.min / size, max: pixels.max / size }
}

#[derive(Resource)]
pub(super) struct Atlas {
    picture: RgbaImage,
    /// The main colour of each slot, for what a creature leaves when it bursts.
    colours: Vec<Color>,
}

impl Default for Atlas {
    fn default() -> Self {
        let mut picture = RgbaImage::new(LAYOUT.x * SLOT_SIDE, LAYOUT.y * SLOT_SIDE);
        imageops::replace(&mut picture, &decode(), 0, 0);
        Self { colours: (0..LAYOUT.element_product()).map(|slot| colour_of(&picture, Slot(slot))).collect(), picture }
    }
}

impl Atlas {
    pub(super) fn colour_of(&self, slot: Slot) -> Color {
        self.colours[slot.0 as usize]
    }

    pub(super) fn copy(&self, slot: Slot) -> RgbaImage {
        let corner = slot.pixels().as_urect().min;
        imageops::crop_imm(&self.picture, corner.x, corner.y, SLOT_SIDE, SLOT_SIDE).to_image()
    }

    pub(super) fn paint(&mut self, slot: Slot, pixels: &RgbaImage) {
        let corner = slot.pixels().as_urect().min;
        imageops::replace(&mut self.picture, pixels, corner.x.into(), corner.y.into());
        self.colours[slot.0 as usize] = colour_of(&self.picture, slot);
    }

    pub(super) fn texture(&self) -> Image {
        let mut image = texture(self.picture.clone(), ImageSampler::linear());
        // Most sprites are drawn at under half their size, and would shimmer without a smaller copy.
        image.data.extend(halved(&self.picture).into_raw());
        image.texture_descriptor.mip_level_count = 2;
        image
    }
}

pub(super) fn texture(picture: RgbaImage, sampler: ImageSampler) -> Image {
    let size = Extent3d { width: picture.width(), height: picture.height(), depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8UnormSrgb;
    Image { sampler, ..Image::new(size, TextureDimension::D2, picture.into_raw(), format, RenderAssetUsages::all()) }
}

fn decode() -> RgbaImage {
    let png = include_bytes!("../../../assets/art/atlas.png");
    let mut picture = image::load_from_memory(png).expect("the atlas is a PNG").into_rgba8();
    // Filtering mixes in the colour of clear pixels, which would give the white shapes a dark rim.
    let shapes = Slot::named("solid").pixels().union(Slot::named("arrow").pixels()).as_urect();
    for y in shapes.min.y..shapes.max.y {
        (shapes.min.x..shapes.max.x).for_each(|x| picture[(x, y)].0[..3].fill(u8::MAX));
    }
    // The PNG has a palette, to keep the browser's download small. That would band a glow, so it is drawn here.
    let glow = Slot::named("glow").pixels();
    for (x, y) in (0..SLOT_SIDE * SLOT_SIDE).map(|index| (index % SLOT_SIDE, index / SLOT_SIDE)) {
        let at = glow.min + UVec2::new(x, y).as_vec2();
        let nearness = (1.0 - (at + 0.5).distance(glow.center()) / GLOW_RADIUS).max(0.0);
        picture[(at.x as u32, at.y as u32)][3] = (255.0 * nearness.powf(1.8)).round() as u8;
    }
    picture
}

fn halved(picture: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width() / 2, picture.height() / 2, |x, y| {
        let block = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| picture[(2 * x + dx, 2 * y + dy)]);
        Rgba(std::array::from_fn(|channel| {
            (block.iter().map(|pixel| u32::from(pixel[channel])).sum::<u32>() / 4) as u8
        }))
    })
}

/// Vivid pixels count most, so that outlines do not muddy it.
fn colour_of(picture: &RgbaImage, slot: Slot) -> Color {
    let area = slot.pixels().as_urect();
    let mut sum = Vec4::splat(f32::EPSILON);
    for y in (area.min.y..area.max.y).step_by(4) {
        for x in (area.min.x..area.max.x).step_by(4) {
            let pixel = Vec4::from_array(picture[(x, y)].0.map(f32::from)) / 255.0;
            sum += pixel.xyz().extend(1.0) * pixel.w * (pixel.xyz().max_element() - pixel.xyz().min_element());
        }
    }
    Color::srgb_from_array((sum.xyz() / sum.w).to_array())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::settings::{Look, SPRITES, Settings};

    #[test]
    fn only_the_shapes_for_tinting_are_all_white() {
        let picture = decode();
        let is_white = |slot: &Slot| {
            let URect { min, max } = slot.pixels().as_urect();
            let mut pixels = (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))).map(|at| picture[at].0);
            pixels.all(|pixel| pixel[..3] == [u8::MAX; 3])
        };
        let mut white: Vec<_> = SLOTS.iter().filter(|(_, slot)| is_white(slot)).map(|(name, _)| name).collect();
        white.sort();
        assert_eq!(white, ["arrow", "burst", "disc", "glow", "ring", "shadow", "solid", "splat"]);
    }

    #[test]
    fn the_picture_has_the_layout_that_slots_assume() {
        assert_eq!(UVec2::from(decode().dimensions()), LAYOUT.with_y(DRAWN_ROWS) * SLOT_SIDE);
        assert!(Slot::letter('z').unwrap().0 < LAYOUT.x * DRAWN_ROWS);
        assert!(SPRITES.iter().all(|&name| Slot::creature(name) == SLOTS[name]));
    }

    #[test]
    fn everything_built_in_has_a_picture_of_its_own() {
        let Settings { kinds, weapons, upgrades, loadouts, .. } = Settings::default();
        let armory = Armory { weapons, upgrades, loadouts };
        let sprites: Vec<String> = kinds.values().map(|kind| Look::of(kind).sprite).collect();
        for name in sprites.iter().chain(armory.loadouts.keys()) {
            assert_ne!(Slot::creature(name), Slot::named("blob"), "{name}");
        }
        for name in armory.weapons.keys().chain(armory.upgrades.keys()) {
            assert_ne!(Slot::named(name), Slot::named("blob"), "{name}");
        }
        assert_eq!([Slot::creature("probe"), Slot::creature("chest")], [Slot::named("blob"); 2]);
    }
}
