//! Projects made in the LDtk editor, one level at a time.

mod document;
mod entities;
mod layers;

use std::{collections::HashSet, path::Path};

use bevy::math::{DVec2, IVec2, URect};

use super::{
    WallChoice,
    files::{Files, beside},
    json,
    layered::{Backdrop, Image, Layer, MAX_OBJECTS, Map, is_wall_layer},
    values::listed,
};
use crate::ai::{
    files::{InputError, excerpt},
    world::check_size,
};
use document::{GridValue, LayerPart, LevelPart, Project};
use layers::Library;

/// How many levels a message lists.
const MAX_LISTED: usize = 40;

/// The level called `wanted`, or else the first. `text` is the project, and its files are looked up beside `path`.
pub(super) fn read_map(
    path: &Path,
    text: &str,
    wanted: Option<&str>,
    walls: WallChoice,
    files: Files,
) -> Result<Map, InputError> {
    let mut project: Project = json::parse(path, text)?;
    let mut level = take_level(&mut project, wanted).map_err(|cause| InputError::new(path.display(), cause))?;
    let place = format!("level `{}`", excerpt(&level.identifier));
    let mut holder = path.to_owned();
    if let Some(own) = beside(path, level.external_rel_path.as_ref()).filter(|_| level.layer_instances.is_none()) {
        let text = files.read_text(&own).map_err(|error| InputError::new(path.display(), error).at(&place))?;
        (level, holder) = (json::parse(&own, &text)?, own);
    }
    map_of(&project, level, path, walls).map_err(|cause| InputError::new(holder.display(), cause).at(&place))
}

/// By its name, its world and name as `World/Level`, or its iid.
fn take_level(project: &mut Project, wanted: Option<&str>) -> Result<LevelPart, String> {
    let in_worlds = project.worlds.drain(..).flat_map(|world| {
        world.levels.into_iter().map(move |level| (format!("{}/{}", &*world.identifier, &*level.identifier), level))
    });
    let own = project.levels.drain(..).map(|level| (level.identifier.to_string(), level));
    let mut levels: Vec<(String, LevelPart)> = own.chain(in_worlds).collect();
    if levels.is_empty() {
        return Err("the project has no levels".into());
    }
    let Some(wanted) = wanted.map(str::trim).filter(|wanted| !wanted.is_empty()) else {
        return Ok(levels.swap_remove(0).1);
    };
    let find = |is_same: fn(&str, &str) -> bool| {
        levels
            .iter()
            .position(|(full, level)| [&**full, &level.identifier, &level.iid].iter().any(|name| is_same(name, wanted)))
    };
    if let Some(index) = find(str::eq).or_else(|| find(str::eq_ignore_ascii_case)) {
        return Ok(levels.swap_remove(index).1);
    }
    let names = listed(levels.iter().map(|(name, _)| format!("`{}`", excerpt(name))).collect(), MAX_LISTED);
    Err(format!("there is no level `{}`; the levels are {names}", excerpt(wanted)))
}

fn map_of(project: &Project, mut level: LevelPart, path: &Path, walls: WallChoice) -> Result<Map, String> {
    let parts = level.layer_instances.take().ok_or("the level has no `layerInstances`")?;
    if parts.iter().map(|part| 1 + part.entity_instances.len()).sum::<usize>() > MAX_OBJECTS {
        return Err(format!("the level passes the limit of {MAX_OBJECTS} objects"));
    }
    let cells = cell_layer(project, &parts, walls);
    let cell = cells.and_then(|index| parts[index].grid_size).or(project.default_grid_size);
    let cell = cell.ok_or("the level has no layer with a `__gridSize`")?.unsigned();
    let (width, height) = level.px_wid.zip(level.px_hei).ok_or("the level has no `pxWid` and `pxHei`")?;
    let [width, height] = [width, height].map(|pixels| pixels.unsigned().div_ceil(cell));
    check_size(width.into(), height.into())?;
    let size = IVec2::new(width as i32, height as i32);

    let (mut layers, mut library) =
        (background(&level, path, size, cell.into()), Library::new(&project.defs, path, cell.into()));
    for (index, part) in parts.into_iter().enumerate().rev() {
        let name = excerpt(&part.name);
        let has_zero = cells == Some(index) && walls.classes.iter().any(|class| class.trim() == "0");
        library.add_layers(part, has_zero, &mut layers).map_err(|cause| format!("layer `{name}`: {cause}"))?;
    }
    Ok(Map { cell_pixels: DVec2::splat(cell.into()), size: Some(size), layers })
}

/// Layers may differ in their grids. A cell is a square of the one that is likeliest to hold the walls.
fn cell_layer(project: &Project, parts: &[LayerPart], walls: WallChoice) -> Option<usize> {
    let is_wall_value = |value: &GridValue| {
        let is_chosen = |name: &str| walls.classes.iter().any(|class| class.eq_ignore_ascii_case(name));
        value.identifier.as_deref().is_some_and(|name| {
            is_chosen(name) || (walls.classes.is_empty() && is_wall_layer(name, WallChoice::default()))
        })
    };
    let definitions = project.defs.layers.iter().filter(|layer| layer.int_grid_values.iter().any(is_wall_value));
    let with_walls: HashSet<_> = definitions.map(|layer| Some(layer.uid)).collect();
    (0..parts.len()).min_by_key(|&index| {
        let (part, kind) = (&parts[index], &*parts[index].kind);
        let is_walls = matches!(kind, "IntGrid" | "Tiles") && is_wall_layer(&part.name, walls);
        (
            !is_walls,
            !with_walls.contains(&part.layer_def_uid),
            kind != "IntGrid",
            kind == "Entities",
            part.grid_size.map(|side| side.0),
        )
    })
}

/// The level's colour, and the picture over that.
fn background(level: &LevelPart, path: &Path, size: IVec2, cell: f64) -> Vec<Layer> {
    let colour = level.background.map(|colour| {
        let backdrop = Backdrop { image: Image::Colour(colour.0), crop: None, scale: size.as_dvec2() };
        Layer { backdrop: Some(backdrop), ..Layer::default() }
    });
    let picture = beside(path, level.bg_rel_path.as_ref()).zip(level.picture_place.as_ref()).map(|(path, place)| {
        let [left, top, width, height] = place.crop_rect.map(|pixels| pixels.0);
        let crop = URect::from_corners(
            DVec2::new(left, top).as_uvec2(),
            DVec2::new(left + width, top + height).round().as_uvec2(),
        );
        let [corner, scale] = [place.top_left_px, place.scale].map(|[x, y]| DVec2::new(x.0, y.0) / cell);
        let backdrop = Backdrop { image: Image::File { path: path.into(), clear: None }, crop: Some(crop), scale };
        Layer { backdrop: Some(backdrop), offset: corner, ..Layer::default() }
    });
    colour.into_iter().chain(picture).collect()
}
