//! Decoding a map's images, each once and within limits.

use std::{collections::HashMap, io::Cursor};

use image::{ImageReader, RgbaImage};

use super::{Image, tinted};
use crate::ai::{files::MIB, level::files::Files};

/// The largest texture that every desktop graphics card takes.
const MAX_IMAGE_SIDE: u32 = 8192;
/// For all of a map's images together, at four bytes a pixel.
const MAX_DECODED_BYTES: u64 = 256 * MIB;

const ASEPRITE: [&str; 2] = ["ase", "aseprite"];

pub(super) struct Images<'a> {
    files: Files<'a>,
    /// By image and tint.
    indices: HashMap<(Image, [u8; 4]), u32>,
    decoded_bytes: u64,
    pub decoded: Vec<RgbaImage>,
}

impl<'a> Images<'a> {
    pub(super) fn new(files: Files<'a>) -> Self {
        Self { files, indices: HashMap::new(), decoded_bytes: 0, decoded: Vec::new() }
    }

    /// The image's place in `decoded`, or why it cannot be used.
    pub(super) fn index_of(&mut self, image: &Image, tint: [u8; 4]) -> Result<u32, String> {
        let recipe = (image.clone(), tint);
        if let Some(&index) = self.indices.get(&recipe) {
            return Ok(index);
        }
        let (mut pixels, clear) = match image {
            Image::File { path, .. }
                if path.extension().is_some_and(|it| ASEPRITE.iter().any(|own| it.eq_ignore_ascii_case(own))) =>
            {
                let advice =
                    "in Aseprite choose File > Export > Export As, save a PNG, and make that the tileset's image";
                return Err(format!("image {} is an Aseprite file; {advice}", path.display()));
            }
            Image::Embedded(bytes) => {
                (self.decode(&bytes.0).map_err(|cause| format!("an embedded image {cause}"))?, None)
            }
            Image::File { path, clear } => {
                let bytes = self.files.read(path).map_err(|error| format!("image {error}"))?;
                (self.decode(&bytes).map_err(|cause| format!("image {}: {cause}", path.display()))?, *clear)
            }
            &Image::Colour(colour) => (RgbaImage::from_pixel(1, 1, colour.into()), None),
        };
        for pixel in pixels.pixels_mut() {
            pixel.0 = if clear.is_some_and(|clear| pixel.0[..3] == clear) { [0; 4] } else { tinted(pixel.0, tint) };
        }
        let index = self.decoded.len() as u32;
        self.decoded.push(pixels);
        self.indices.insert(recipe, index);
        Ok(index)
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<RgbaImage, String> {
        let unreadable = |error: image::ImageError| format!("is not a readable PNG, JPEG or BMP ({error})");
        let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(image::ImageError::from);
        let (width, height) = reader().and_then(ImageReader::into_dimensions).map_err(unreadable)?;
        if width.max(height) > MAX_IMAGE_SIDE || width.min(height) == 0 {
            return Err(format!("{width}×{height} pixels is outside the limit of 1 to {MAX_IMAGE_SIDE} on a side"));
        }
        self.decoded_bytes += 4 * u64::from(width * height);
        if self.decoded_bytes > MAX_DECODED_BYTES {
            return Err(format!("takes the map's images past the limit of {} MiB", MAX_DECODED_BYTES / MIB));
        }
        Ok(reader().and_then(ImageReader::decode).map_err(unreadable)?.into_rgba8())
    }
}
