//! Files as plain bytes, fetched and watched by Bevy's `AssetServer`. They are parsed elsewhere, as a map needs to know the
//! kinds, and both need the app's own styles.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::{
    asset::{AssetLoader, LoadContext, LoadState, io::Reader},
    prelude::*,
    tasks::futures_lite::AsyncReadExt,
};

use crate::ai::{
    files::{InputError, MIB},
    level::{Fetched, MAX_LEVEL_BYTES},
};

#[derive(Asset, TypePath)]
pub(super) struct AiFile(Arc<[u8]>);

/// It claims no extension, so a host's own loaders keep theirs.
#[derive(Default, TypePath)]
pub(super) struct AiFileLoader;

impl AssetLoader for AiFileLoader {
    type Asset = AiFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> io::Result<AiFile> {
        let mut bytes = Vec::new();
        reader.take(MAX_LEVEL_BYTES + 1).read_to_end(&mut bytes).await?;
        if bytes.len() as u64 > MAX_LEVEL_BYTES {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_LEVEL_BYTES / MIB)));
        }
        Ok(AiFile(bytes.into()))
    }
}

/// Some files, each as it last was.
#[derive(Default)]
pub(super) struct Watched {
    handles: BTreeMap<PathBuf, Handle<AiFile>>,
    pub(super) fetched: Fetched,
}

impl Watched {
    pub(super) fn ask_for(&mut self, path: &Path, server: &AssetServer) {
        self.handles.entry(path.to_owned()).or_insert_with(|| server.load(path.to_owned()));
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.fetched.len() < self.handles.len()
    }

    /// Returns whether any has arrived, failed or changed.
    pub(super) fn refresh(&mut self, server: &AssetServer, assets: &Assets<AiFile>) -> bool {
        let mut has_news = false;
        for (path, handle) in &self.handles {
            let now = match (server.load_state(handle), assets.get(handle)) {
                (LoadState::Failed(error), _) => {
                    Err(InputError::new(path.display(), format!("cannot be read: {error}")))
                }
                (_, Some(AiFile(bytes))) => Ok(bytes.clone()),
                _ => continue,
            };
            has_news |= match (self.fetched.insert(path.clone(), now.clone()), now) {
                (Some(Ok(old)), Ok(new)) => !Arc::ptr_eq(&old, &new) && old != new,
                (old, new) => old != Some(new),
            };
        }
        has_news
    }
}
