//! The stops of a beat (a patrol route), which many enemies may share.

use std::{ops::Deref, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

/// Clones share the points.
#[derive(Reflect, Clone, Debug, Default, Deserialize)]
#[reflect(opaque)]
#[reflect(Debug, Serialize, Deserialize)]
#[serde(from = "Vec<Vec2>")]
pub(crate) struct Stops {
    points: Arc<[Vec2]>,
    /// A hash of the points. It stands for them in the checksum, which then costs the same for any length.
    pub(crate) fingerprint: u64,
}

impl From<Vec<Vec2>> for Stops {
    fn from(points: Vec<Vec2>) -> Self {
        let bytes: Vec<[u8; 4]> = points.iter().flat_map(|point| point.to_array().map(f32::to_le_bytes)).collect();
        Self { points: points.into(), fingerprint: xxh3_64(bytes.as_flattened()) }
    }
}

impl Deref for Stops {
    type Target = [Vec2];

    fn deref(&self) -> &[Vec2] {
        &self.points
    }
}

impl Serialize for Stops {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.points.serialize(serializer)
    }
}
