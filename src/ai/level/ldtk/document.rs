//! What the game uses of an LDtk project, as its JSON states it.

use serde::Deserialize;

use crate::ai::level::{
    property::Property,
    values::{Colour, Decimal, Id, Pixels, RelativePath, Text, TileSide},
};

/// What one definition is known by within its project.
pub(super) type Uid = i64;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Project {
    pub default_grid_size: Option<TileSide>,
    pub defs: Definitions,
    pub levels: Vec<LevelPart>,
    /// A project with several worlds keeps its levels in those.
    pub worlds: Vec<WorldPart>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct WorldPart {
    pub identifier: Text,
    pub levels: Vec<LevelPart>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub entities: Vec<EntityDefinition>,
    pub tilesets: Vec<TilesetDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub uid: Uid,
    pub int_grid_values: Vec<GridValue>,
    pub int_grid_values_groups: Vec<ValueGroup>,
    /// The point of a square that a larger tile is set by.
    pub tile_pivot_x: Decimal,
    pub tile_pivot_y: Decimal,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct GridValue {
    /// Before LDtk 0.8 it was the place in the list.
    pub value: Option<Id>,
    pub identifier: Option<Text>,
    pub color: Option<Colour>,
    pub group_uid: Option<Uid>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ValueGroup {
    pub uid: Uid,
    pub identifier: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntityDefinition {
    pub uid: Uid,
    pub tile_render_mode: Option<Text>,
    pub render_mode: Option<Text>,
    /// Before LDtk 0.8 an instance had no size of its own.
    pub width: Option<Decimal>,
    pub height: Option<Decimal>,
    pub field_defs: Vec<FieldDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct FieldDefinition {
    pub identifier: Text,
    pub editor_display_mode: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TilesetDefinition {
    pub uid: Uid,
    pub rel_path: Option<RelativePath>,
    pub px_wid: Pixels,
    pub tile_grid_size: Option<TileSide>,
    pub spacing: Pixels,
    pub padding: Pixels,
    pub enum_tags: Vec<TileTag>,
    pub custom_data: Vec<TileNote>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TileNote {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TileTag {
    pub enum_value_id: Text,
    pub tile_ids: Vec<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LevelPart {
    pub identifier: Text,
    pub iid: Text,
    pub px_wid: Option<Id>,
    pub px_hei: Option<Id>,
    #[serde(rename = "__bgColor")]
    pub background: Option<Colour>,
    pub bg_rel_path: Option<RelativePath>,
    #[serde(rename = "__bgPos")]
    pub picture_place: Option<PicturePlace>,
    pub external_rel_path: Option<RelativePath>,
    /// The top one comes first. `None` if the level is in a file of its own.
    pub layer_instances: Option<Vec<LayerPart>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PicturePlace {
    pub top_left_px: [Decimal; 2],
    pub scale: [Decimal; 2],
    /// Left, top, width and height.
    pub crop_rect: [Decimal; 4],
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerPart {
    #[serde(rename = "__identifier")]
    pub name: Text,
    #[serde(rename = "__type")]
    pub kind: Text,
    #[serde(rename = "__cWid")]
    pub columns: Id,
    #[serde(rename = "__cHei")]
    pub rows: Id,
    #[serde(rename = "__gridSize")]
    pub grid_size: Option<TileSide>,
    #[serde(rename = "__opacity")]
    pub opacity: Option<Decimal>,
    #[serde(rename = "__pxTotalOffsetX")]
    pub offset_x: Decimal,
    #[serde(rename = "__pxTotalOffsetY")]
    pub offset_y: Decimal,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<Uid>,
    pub layer_def_uid: Option<Uid>,
    pub visible: Option<bool>,
    pub int_grid_csv: Option<Vec<u32>>,
    /// Where the values were before LDtk 0.8.
    pub int_grid: Option<Vec<OldValue>>,
    pub grid_tiles: Vec<TilePart>,
    pub auto_layer_tiles: Vec<TilePart>,
    pub entity_instances: Vec<EntityPart>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OldValue {
    pub coord_id: usize,
    /// From 0.
    pub v: i32,
}

#[derive(Deserialize)]
pub(super) struct TilePart {
    /// In the layer and in the tileset, in pixels. A tile of a deleted tileset has a negative `src`.
    pub px: [i32; 2],
    pub src: [i32; 2],
    /// Its id. Old projects do not state it.
    pub t: Option<i64>,
    /// Bit 0 flips it across, and bit 1 down.
    #[serde(default)]
    pub f: u8,
    pub a: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EntityPart {
    #[serde(rename = "__identifier")]
    pub name: Text,
    #[serde(default, rename = "__tags")]
    pub tags: Vec<Text>,
    /// The point of its box that lies at `px`.
    #[serde(default, rename = "__pivot")]
    pub pivot: [Decimal; 2],
    #[serde(rename = "__tile")]
    pub picture: Option<EntityPicture>,
    pub iid: Option<Text>,
    pub def_uid: Option<Uid>,
    pub px: [Decimal; 2],
    pub width: Option<Decimal>,
    pub height: Option<Decimal>,
    #[serde(default)]
    pub field_instances: Vec<FieldPart>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntityPicture {
    pub tileset_uid: Option<Uid>,
    pub x: Pixels,
    pub y: Pixels,
    pub w: Pixels,
    pub h: Pixels,
    /// The same four before LDtk 1.0.
    pub src_rect: Option<[Pixels; 4]>,
}

#[derive(Deserialize)]
pub(super) struct FieldPart {
    #[serde(rename = "__identifier")]
    pub name: Text,
    #[serde(default, rename = "__value")]
    pub value: Property,
}
