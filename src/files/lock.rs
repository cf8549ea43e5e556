//! File locks, taken only in the ways that every system allows.
//!
//! On Windows a shared lock forbids writes even by its holder, and a file opened only to append
//! cannot be locked. So a writer opens to write and locks alone, and only a reader shares.
//! A disk that has no locks counts as free.

use std::{
    fs::{File, TryLockError},
    io,
    path::Path,
};

/// Opens a file to write, and leaves what it holds.
fn open(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}

/// The file, for this writer alone until it is dropped, or `None` if somebody else has it.
pub(crate) fn claim(path: &Path) -> io::Result<Option<File>> {
    let file = open(path)?;
    // A device or a pipe is anybody's.
    let is_taken = path.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    Ok((!is_taken).then_some(file))
}

/// As [`claim`], but it waits for its turn.
pub(crate) fn wait_for(path: &Path) -> io::Result<File> {
    open(path).inspect(|file| _ = file.lock())
}

/// Marks a file as being read until the result is dropped. It never hinders a writer who has it already.
pub(crate) fn share(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok())?.filter(|file| file.try_lock_shared().is_ok())
}

pub(crate) fn is_in_use(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
}

#[cfg(test)]
mod tests {
    use std::{fs, io::Write};

    use super::*;

    #[test]
    fn a_writer_neither_shares_nor_appends_nor_empties() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        for lock in [wait_for, |path: &Path| claim(path).map(Option::unwrap)] {
            fs::write(&path, "old").unwrap();
            let mut file = lock(&path).unwrap();
            assert!(share(&path).is_none() && claim(&path).unwrap().is_none() && is_in_use(&path));
            file.write_all(b"N").unwrap();
            drop(file);
            assert_eq!(fs::read_to_string(&path).unwrap(), "Nld");
        }
    }

    #[test]
    fn readers_share_and_keep_a_writer_out() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let readers = [(); 2].map(|()| share(file.path()).unwrap());
        assert!(claim(file.path()).unwrap().is_none());
        drop(readers);
        assert!(!is_in_use(file.path()));
    }
}
