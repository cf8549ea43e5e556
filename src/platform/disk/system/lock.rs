//! Keeps a second writer away from a file that is in use, and never hinders a reader.

use std::{
    fs::{File, OpenOptions},
    io::{self, Write},
    path::Path,
};

/// A file that is open to this writer alone, until it is dropped.
pub(crate) struct Claim(File);

impl Claim {
    pub(crate) fn empty(&mut self) -> io::Result<()> {
        self.on_disk().map_or(Ok(()), |file| file.set_len(0))
    }

    /// Some disks say that they are full only now.
    pub(crate) fn sync(&self) -> io::Result<()> {
        self.on_disk().map_or(Ok(()), File::sync_data)
    }

    /// The file, unless it is a device or a pipe.
    fn on_disk(&self) -> Option<&File> {
        Some(&self.0).filter(|file| file.metadata().is_ok_and(|about| about.is_file()))
    }
}

impl Write for Claim {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn to_write() -> OpenOptions {
    File::options().write(true).create(true).truncate(false).clone()
}

/// Opens a file to write, and leaves what it holds. `None` if somebody else has it.
pub(crate) fn claim(path: &Path) -> io::Result<Option<Claim>> {
    // A device or a pipe is anybody's.
    let is_shared = path.exists() && !path.is_file();
    let file = if is_shared { Some(to_write().open(path)?) } else { system::open_alone(to_write(), path)? };
    Ok(file.map(Claim))
}

/// Waits until nobody else holds this lock file, and holds it until the result is dropped.
/// A disk that has no locks counts as free.
pub(crate) fn wait_for(path: &Path) -> io::Result<File> {
    to_write().open(path).inspect(|file| _ = file.lock())
}

/// Marks a file as being read until the result is dropped. It never hinders a writer who has it already.
pub(crate) fn share(path: &Path) -> Option<File> {
    path.is_file().then(|| system::open_shared(path))?
}

pub(crate) fn is_in_use(path: &Path) -> bool {
    // On Windows only a writer is turned away.
    let options = File::options().read(true).write(cfg!(windows)).clone();
    path.is_file() && matches!(system::open_alone(options, path), Ok(None))
}

/// Locks are advisory. A disk that has none counts as free.
#[cfg(not(windows))]
mod system {
    use std::fs::TryLockError;

    use super::*;

    pub(super) fn open_alone(options: OpenOptions, path: &Path) -> io::Result<Option<File>> {
        Ok(Some(options.open(path)?).filter(|file| !matches!(file.try_lock(), Err(TryLockError::WouldBlock))))
    }

    pub(super) fn open_shared(path: &Path) -> Option<File> {
        File::open(path).ok().filter(|file| file.try_lock_shared().is_ok())
    }
}

/// A lock would keep readers out too. Instead the file is opened in a way that lets others only read or rename it.
#[cfg(windows)]
mod system {
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;

    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    pub(super) fn open_alone(mut options: OpenOptions, path: &Path) -> io::Result<Option<File>> {
        match options.share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
            opened => opened.map(Some),
        }
    }

    pub(super) fn open_shared(path: &Path) -> Option<File> {
        open_alone(File::options().read(true).clone(), path).ok()?
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_writer_keeps_other_writers_out_and_can_be_read_and_renamed_meanwhile() {
        let folder = tempfile::tempdir().unwrap();
        let [path, moved] = ["file", "moved"].map(|name| folder.path().join(name));
        fs::write(&path, "old").unwrap();
        let mut file = claim(&path).unwrap().unwrap();
        assert!(share(&path).is_none() && claim(&path).unwrap().is_none() && is_in_use(&path));
        file.write_all(b"N").unwrap();
        fs::rename(&path, &moved).unwrap();
        file.write_all(b"e").unwrap();
        assert_eq!(fs::read_to_string(&moved).unwrap(), "Ned");
    }

    #[test]
    fn readers_share_and_keep_a_writer_out() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let readers = [(); 2].map(|()| share(&path).unwrap());
        assert!(claim(&path).unwrap().is_none());
        drop(readers);
        assert!(!is_in_use(&path));
    }
}
