//! Each kind's sprite, and each weapon's and upgrade's icon. One that is dyed, or is the user's own picture, is
//! painted into a spare slot of the atlas.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use bevy::prelude::*;
use image::{
    RgbaImage,
    imageops::{self, FilterType},
};

use super::{
    Toast,
    atlas::{ATLAS, Atlas, SLOT_SIDE, Slot},
    scene::Tableau,
};
use crate::game::{
    rules::Armory,
    settings::{Look, Tuning, read_picture},
};

/// A picture is fitted into a box of this size, whose foot is on the row where built-in sprites stand. In pixels.
const BOX: UVec2 = UVec2::new(120, 104);
const FOOT: u32 = 112;
/// The share of its own colours that a dyed sprite keeps.
const UNDYED: f32 = 0.2;
/// Pixels darker than this are outline, and take no dye.
const OUTLINE: f32 = 0.14;

pub(super) fn plugin(app: &mut App) {
    let is_stale =
        resource_exists_and_changed::<Tuning>.or(resource_exists_and_changed::<Tableau>).or(resource_changed::<Looks>);
    app.init_resource::<Looks>().add_systems(PostUpdate, dress.run_if(is_stale));
}

#[derive(Resource, Default)]
pub(crate) struct Looks {
    /// What the slots were made from.
    worn: Vec<(String, Look)>,
    slots: BTreeMap<String, Slot>,
    worn_icons: Vec<(String, String)>,
    icons: BTreeMap<String, Slot>,
}

impl Looks {
    /// The first of the kind's two frames.
    pub(super) fn of(&self, kind: &str) -> Slot {
        self.slots.get(kind).copied().unwrap_or_else(|| Slot::creature(kind))
    }

    /// The picture of a weapon or an upgrade. An evolution that has none takes that of its base.
    pub(super) fn icon(&self, name: &str, armory: &Armory) -> Slot {
        let own = self.icons.get(name).or(self.icons.get(armory.base_of(name)));
        own.copied().unwrap_or_else(|| Slot::belonging(name, armory))
    }

    /// Has the pictures read again.
    pub(crate) fn forget(&mut self) {
        self.worn.clear();
    }
}

fn dress(
    (mut looks, mut atlas, mut images): (ResMut<Looks>, ResMut<Atlas>, ResMut<Assets<Image>>),
    (tableau, tuning): (Option<Res<Tableau>>, Option<Res<Tuning>>),
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut toasts: EventWriter<Toast>,
) {
    let Some(settings) =
        tableau.as_ref().map(|tableau| &tableau.settings).or(tuning.as_deref().map(|tuning| &**tuning))
    else {
        return;
    };
    let wanted: Vec<_> = settings.kinds.iter().map(|(name, kind)| (name.clone(), Look::of(kind))).collect();
    let wanted_icons: Vec<_> =
        settings.icons().map(|([_, name, _], icon)| (name.to_owned(), icon.to_owned())).collect();
    if wanted == looks.worn && wanted_icons == looks.worn_icons {
        return;
    }
    let (mut spare, mut slots, mut is_repainted) = (Slot::spare_pairs(), BTreeMap::new(), false);
    for (name, look) in &wanted {
        let built_in = Slot::creature(if look.sprite.is_empty() { name } else { &look.sprite });
        // Blobs are told apart by colour.
        let is_blob = look.sprite.is_empty() && built_in == Slot::named("blob");
        let dye = look.colour().or(is_blob.then(|| colour_named(name)));
        let own = (dye.is_some() || look.picture().is_some()).then(|| spare.next()).flatten();
        if let Some(own) = own {
            let picture = look.picture().map(read_picture).transpose().unwrap_or_else(|error| {
                toasts.send(Toast(error.to_string()));
                None
            });
            let dye = dye.or(picture.is_none().then(|| colour_named(name)));
            let frames = picture.map_or_else(|| [0, 1].map(|frame| atlas.copy(built_in.variant(frame))), frames_of);
            for (frame, mut pixels) in (0..).zip(frames) {
                dye.into_iter().for_each(|colour| dye_with(&mut pixels, colour));
                atlas.paint(own.variant(frame), &pixels);
            }
            is_repainted = true;
        }
        slots.insert(name.clone(), own.unwrap_or(built_in));
    }
    let mut icons: BTreeMap<_, _> = wanted_icons.iter().map(|(name, icon)| (name.clone(), Slot::named(icon))).collect();
    for (([_, name, _], path), own) in settings.pictures().filter(|([.., key], _)| *key == "icon").zip(spare) {
        match read_picture(&path) {
            Ok(picture) => {
                atlas.paint(own, &fitted(picture));
                icons.insert(name.to_owned(), own);
                is_repainted = true;
            }
            Err(error) => _ = toasts.send(Toast(error.to_string())),
        }
    }
    if is_repainted {
        images.insert(&ATLAS, atlas.texture());
        // A material holds on to the texture that it was made with.
        materials.iter_mut().for_each(drop);
    }
    *looks = Looks { worn: wanted, slots, worn_icons: wanted_icons, icons };
}

fn colour_named(name: &str) -> Srgba {
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    Hsla::hsl((hasher.finish() % 360) as f32, 0.65, 0.58).into()
}

/// A picture that is twice as wide as it is high holds two frames.
fn frames_of(picture: RgbaImage) -> [RgbaImage; 2] {
    let (width, height) = picture.dimensions();
    let (width, step) = if width == 2 * height { (height, height) } else { (width, 0) };
    [0, step].map(|left| fitted(imageops::crop_imm(&picture, left, 0, width, height).to_image()))
}

fn fitted(mut frame: RgbaImage) -> RgbaImage {
    let size = UVec2::from(frame.dimensions()).as_vec2();
    let scale = (BOX.as_vec2() / size).min_element();
    // Pixel art stays crisp, and the colour of clear pixels stays out of the rim.
    let filter = if scale >= 2.0 { FilterType::Nearest } else { FilterType::Triangle };
    frame.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [0; 4]);
    let size = (size * scale).round().as_uvec2().max(UVec2::ONE);
    let (mut slot, frame) = (RgbaImage::new(SLOT_SIDE, SLOT_SIDE), imageops::resize(&frame, size.x, size.y, filter));
    imageops::replace(&mut slot, &frame, ((SLOT_SIDE - size.x) / 2).into(), (FOOT - size.y).into());
    slot
}

/// Its average shade becomes the colour, and its light and dark stay. To multiply would only darken it.
fn dye_with(frame: &mut RgbaImage, colour: Srgba) {
    let rgb = |pixel: &image::Rgba<u8>| Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()) / 255.0;
    let shade = |pixel: &image::Rgba<u8>| rgb(pixel).dot(Vec3::new(0.3, 0.5, 0.2));
    let shades: Vec<f32> =
        frame.pixels().filter(|pixel| pixel[3] > 127).map(shade).filter(|&it| it > OUTLINE).collect();
    let average = shades.iter().sum::<f32>() / shades.len().max(1) as f32;
    for pixel in frame.pixels_mut().filter(|pixel| shade(pixel) > OUTLINE) {
        let dyed = (colour.to_vec3() * shade(pixel) / average.max(OUTLINE)).lerp(rgb(pixel), UNDYED);
        pixel.0[..3].copy_from_slice(&(dyed * 255.0).to_array().map(|channel| channel as u8));
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    #[test]
    fn a_picture_of_any_shape_stands_on_the_floor_of_its_slot() {
        for (width, height) in [(1, 1), (16, 16), (3, 900), (900, 3), (300, 200)] {
            let [frame, _] = frames_of(RgbaImage::from_pixel(width, height, Rgba([255; 4])));
            let is_solid = |row: u32| (0..SLOT_SIDE).any(|column| frame[(column, row)][3] == 255);
            assert!(is_solid(FOOT - 1) && !is_solid(FOOT) && !is_solid(FOOT - BOX.y - 1), "{width}×{height}");
        }
    }

    #[test]
    fn a_double_width_picture_is_two_frames() {
        let strip = RgbaImage::from_fn(32, 16, |x, _| Rgba([if x < 16 { 10 } else { 200 }, 0, 0, 255]));
        assert_eq!(frames_of(strip).map(|frame| frame[(64, 64)][0]), [10, 200]);
    }

    #[test]
    fn dye_turns_a_red_body_green_and_spares_its_outline() {
        let mut frame = RgbaImage::from_fn(2, 1, |x, _| Rgba([[200, 0, 0, 255], [13, 10, 23, 255]][x as usize]));
        dye_with(&mut frame, Srgba::GREEN);
        assert!(frame[(0, 0)][1] > 4 * frame[(0, 0)][0]);
        assert_eq!(frame[(1, 0)].0, [13, 10, 23, 255]);
    }
}
