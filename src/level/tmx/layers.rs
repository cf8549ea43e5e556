//! The map's layers as a flat list, each with what it inherits from its groups.

use bevy::math::{DVec2, IVec2};
use tiled::{ChunkData, Layer, LayerTile, LayerType, Map, Properties, PropertyValue, TileLayer};

/// A tile, object or image layer.
pub(super) struct FlatLayer<'map> {
    pub content: LayerType<'map>,
    /// The names of its groups, outermost first, and then its own.
    pub names: Vec<String>,
    /// In cells, with y down.
    pub offset: DVec2,
    /// Zero for a hidden layer.
    pub opacity: f32,
    /// Red, green, blue and alpha, which multiply the layer's own.
    pub tint: [u8; 4],
    /// Whether it or one of its groups has a true `solid` property.
    pub solid: bool,
}

/// Bottom layer first, which is also file order.
pub(super) fn flatten(map: &Map) -> Vec<FlatLayer<'_>> {
    let mut flat = Vec::new();
    for layer in map.layers() {
        add_layer(layer, None, &mut flat);
    }
    flat
}

fn add_layer<'map>(layer: Layer<'map>, group: Option<&FlatLayer>, flat: &mut Vec<FlatLayer<'map>>) {
    let mut added = FlatLayer {
        content: layer.layer_type(),
        names: vec![layer.name.clone()],
        offset: DVec2::new(layer.offset_x.into(), layer.offset_y.into()) / cell_pixels(layer.map()),
        opacity: if layer.visible { layer.opacity.clamp(0.0, 1.0) } else { 0.0 },
        tint: layer.tint_color.map_or([u8::MAX; 4], |tint| [tint.red, tint.green, tint.blue, tint.alpha]),
        solid: is_solid(&layer.properties),
    };
    if let Some(group) = group {
        added.names.splice(..0, group.names.iter().cloned());
        added.offset += group.offset;
        added.opacity *= group.opacity;
        added.tint = tinted(added.tint, group.tint);
        added.solid |= group.solid;
    }
    match &added.content {
        LayerType::Group(members) => members.layers().for_each(|member| add_layer(member, Some(&added), flat)),
        _ => flat.push(added),
    }
}

impl<'map> FlatLayer<'map> {
    /// Each tile with its column and row in the layer, from the top left.
    pub(super) fn tiles(&self) -> Box<dyn Iterator<Item = (IVec2, LayerTile<'map>)> + '_> {
        let LayerType::Tiles(layer) = &self.content else { return Box::new(std::iter::empty()) };
        let (size, mut corners): (_, Vec<IVec2>) = match layer {
            TileLayer::Finite(layer) => (IVec2::new(layer.width() as i32, layer.height() as i32), vec![IVec2::ZERO]),
            TileLayer::Infinite(layer) => {
                let size = IVec2::new(ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
                (size, layer.chunks().map(|(chunk, _)| IVec2::from(chunk) * size).collect())
            }
        };
        // Chunks come in hash order.
        corners.sort_by_key(|corner| (corner.y, corner.x));
        let block =
            move |corner| (0..size.x * size.y).map(move |index| corner + IVec2::new(index % size.x, index / size.x));
        let cells = corners.into_iter().flat_map(block);
        Box::new(cells.filter_map(|cell: IVec2| Some((cell, layer.get_tile(cell.x, cell.y)?))))
    }

    pub(super) fn objects(&self) -> Vec<tiled::Object<'map>> {
        match &self.content {
            LayerType::Objects(layer) => layer.objects().collect(),
            _ => Vec::new(),
        }
    }

    /// The cell, with y down, that holds the middle of this layer's tile at `place`.
    pub(super) fn cell_of(&self, place: IVec2) -> IVec2 {
        (place.as_dvec2() + self.offset + 0.5).floor().as_ivec2()
    }
}

/// The size of one cell in the map's pixels.
pub(super) fn cell_pixels(map: &Map) -> DVec2 {
    DVec2::new(map.tile_width.into(), map.tile_height.into())
}

pub(super) fn is_solid(properties: &Properties) -> bool {
    properties.get("solid") == Some(&PropertyValue::BoolValue(true))
}

pub(super) fn tinted(colour: [u8; 4], tint: [u8; 4]) -> [u8; 4] {
    std::array::from_fn(|channel| (u16::from(colour[channel]) * u16::from(tint[channel]) / 255) as u8)
}
