//! Writing a file so that a crash or a full disk leaves the old one whole.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use crate::platform::disk::folder_of;

pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Follow a link, or the rename would replace the link and not the file behind it.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut draft = tempfile::Builder::new().make_in(folder_of(&path), |draft| fs::File::create_new(draft))?;
    if let Ok(old) = fs::metadata(&path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}
