//! The levels that ship inside the binary.

use std::path::Path;

use super::{Level, LevelRequest, files::Files, generator::generate, layered, tiled};
use crate::{ai::files::InputError, platform::disk};

pub(crate) const DEFAULT_LEVEL: &str = "keep";
/// Each name, with a line for the title screen, in the title screen's order.
pub(crate) const BUILT_IN_LEVELS: [(&str, &str); 6] = [
    ("citadel", "A heist: steal three relics, and get out past the warden"),
    ("abbey", "Guards on their beats, doors to shut, mud, and treasure to take unseen"),
    ("keep", "A courtyard ringed by halls, with doors to funnel a crowd through"),
    ("moor", "Open ground and standing stones, with little to hide behind"),
    ("crypt", "Tight corridors and chambers, where every corner breaks sight"),
    ("generated", "A new field of ruins for every seed"),
];

const CRYPT_FILES: Files<'static> = Files::Embedded(&[
    ("crypt.tsx", include_bytes!("../../../assets/levels/crypt.tsx")),
    ("crypt.png", include_bytes!("../../../assets/levels/crypt.png")),
]);

pub(crate) fn is_built_in(name: &str) -> bool {
    BUILT_IN_LEVELS.iter().any(|&(known, _)| known == name)
}

/// A name that was not built in at the first release still means the user's file, where there is one.
pub(crate) fn yields_to_file(name: &str, folder: &Path) -> bool {
    matches!(name, "abbey" | "citadel") && disk::is_file(&folder.join(name))
}

/// `None` if the request names no built-in level.
pub(super) fn load(request: &LevelRequest) -> Option<Result<Level, InputError>> {
    let from_tiled = |text: &str| {
        let map = tiled::read_map(Path::new(request.level), text, CRYPT_FILES)?;
        layered::to_level(&map, request, CRYPT_FILES)
    };
    Some(match request.level {
        name if yields_to_file(name, Path::new("")) => return None,
        "citadel" => from_tiled(include_str!("../../../assets/levels/citadel.tmx")),
        "abbey" => from_tiled(include_str!("../../../assets/levels/abbey.tmx")),
        "keep" => Level::from_text_map(request, include_str!("../../../assets/levels/keep.map")),
        "moor" => Level::from_text_map(request, include_str!("../../../assets/levels/moor.map")),
        "crypt" => from_tiled(include_str!("../../../assets/levels/crypt.tmx")),
        "generated" => {
            let (grid, start) = generate(request.seed);
            Ok(Level::plain(request, grid, Some(start)))
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ai::world::{Grid, Regions};

    #[test]
    fn every_built_in_level_is_one_region_with_a_start_a_screen_from_the_edge() {
        for (name, _) in BUILT_IN_LEVELS {
            let level = Level::load(&LevelRequest::named(name)).unwrap();
            assert!(is_built_in(name));
            assert_eq!(level.warnings, [""; 0], "{name}");
            let start = level.start.unwrap();
            assert!(!level.grid.is_wall(Grid::cell_at(start)), "{name}");
            // The citadel has locked rooms, which a test of its objectives walks to, and starts outside its walls.
            if name != "citadel" {
                assert_eq!(Regions::of(&level.grid).sizes.len(), 1, "{name}");
                assert!(start.min(level.grid.extent() - start).min_element() > 1800.0, "{name}");
            }
        }
    }

    #[test]
    fn the_starter_file_opens_from_disk_as_the_built_in_crypt() {
        // From this file, because the two packages have their manifests in different folders.
        let path = Path::new(file!()).with_file_name("../../../assets/levels/crypt.tmx");
        let [file, built_in] =
            [path.to_str().unwrap(), "crypt"].map(|level| Level::load(&LevelRequest::named(level)).unwrap());
        assert_eq!((file.grid, file.start), (built_in.grid, built_in.start));
        assert!(file.art.is_some() && built_in.art.is_some());
        assert!(built_in.markers.iter().any(|marker| marker.kind == "sentry"));
    }
}
