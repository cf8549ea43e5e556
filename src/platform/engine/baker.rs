//! Bakes one tile with `oxidized_navigation`, which has no release after Bevy 0.15.

use bevy::prelude::*;
use oxidized_navigation::{
    Area, NavMeshSettings, build_tile_sync,
    conversion::{GeometryCollection, GeometryToConvert},
};
use parry3d::na::Point3;

/// An empty rim keeps the floor off the edge of the voxel field.
const RIM: f32 = 1.0;
/// A quad that ends exactly on a voxel's edge would fill the next voxel too.
const INSET: f32 = 0.05;

/// Anticlockwise triangles over the floor of a square tile, all in whole voxels. Each of so many level
/// `bands` is an area of its own. An engine with no baker of its own gives `None`.
pub(crate) fn triangulate(floor: &[IRect], side: i32, bands: i32) -> Option<Vec<[IVec2; 3]>> {
    let band = |index: i32| {
        let bounds = IRect::new(0, side * index / bands, side, side * (index + 1) / bands);
        geometry(floor.iter().map(|area| area.intersect(bounds)).filter(|area| !area.is_empty()), Area(index as u16))
    };
    let geometry = Some((0..bands).filter_map(band).collect::<Vec<_>>()).filter(|bands| !bands.is_empty())?;
    let tile = build_tile_sync(geometry, UVec2::ZERO, Box::new([]), &settings(side as u16));
    let corner = |index: u32| (tile.vertices[index as usize].xz() - RIM).round().as_ivec2();
    // Seen from above with z as our y, its triangles run clockwise.
    let triangles = tile.polygons.iter().map(|polygon| polygon.indices.map(corner));
    Some(triangles.map(|[a, b, c]| [a, c, b]).collect())
}

fn geometry(floor: impl Iterator<Item = IRect>, area: Area) -> Option<GeometryCollection> {
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    for part in floor {
        let (low, high) = (part.min.as_vec2() + RIM + INSET, part.max.as_vec2() + RIM - INSET);
        let first = vertices.len() as u32;
        let quad = [(low.x, low.y), (low.x, high.y), (high.x, high.y), (high.x, low.y)];
        vertices.extend(quad.map(|(x, z)| Point3::new(x, 0.0, z)));
        faces.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }
    (!faces.is_empty()).then(|| GeometryCollection {
        transform: Transform::IDENTITY,
        geometry_to_convert: GeometryToConvert::ParryTriMesh(vertices.into(), faces.into()),
        area: Some(area),
    })
}

/// In voxels. The floor arrives with the walls' margin already removed, because the crate's own
/// erosion bevels corners, and bodies meet square ones.
fn settings(side: u16) -> NavMeshSettings {
    NavMeshSettings {
        cell_width: 1.0,
        cell_height: 1.0,
        tile_width: side + 2,
        world_half_extents: 0.0,
        world_bottom_bound: -1.5,
        max_traversable_slope_radians: 0.5,
        walkable_height: 2,
        walkable_radius: 0,
        step_height: 1,
        min_region_area: 0,
        max_region_area_to_merge_into: 500,
        max_edge_length: 2 * side,
        // The default of 1.1 tears the mesh, and 0.5 still cuts a step off a long wall.
        max_contour_simplification_error: 0.1,
        max_tile_generation_tasks: None,
    }
}
