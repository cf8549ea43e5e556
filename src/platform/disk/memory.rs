//! A disk in memory, for a browser. The page fills it with [`adopt`], and is handed [`take_changes`] to store.
//! A folder is there for as long as a file is in it.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    io::{self, Cursor, ErrorKind, Write},
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use super::About;
use crate::platform::engine::wall_clock;

const DATA_FOLDER: &str = "/storage";

thread_local! {
    static FILES: RefCell<BTreeMap<PathBuf, Claim>> = RefCell::default();
    static REMOVED: RefCell<BTreeSet<PathBuf>> = RefCell::default();
}

struct Contents {
    bytes: Vec<u8>,
    modified: Duration,
    /// Since the page last took the changes.
    is_changed: bool,
}

/// A writer's hold on a file, which follows it through a rename. The disk has one of its own.
#[derive(Clone)]
pub(crate) struct Claim(Arc<Mutex<Contents>>);

impl Claim {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().expect("a browser has one thread")
    }

    fn change(&self, change: impl FnOnce(&mut Vec<u8>)) {
        let mut contents = self.contents();
        change(&mut contents.bytes);
        (contents.modified, contents.is_changed) = (wall_clock(), true);
    }

    pub(crate) fn empty(&mut self) -> io::Result<()> {
        self.change(Vec::clear);
        Ok(())
    }

    pub(crate) fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}

impl Write for Claim {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.change(|file| file.extend(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn key_of(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

fn find(path: &Path) -> io::Result<Claim> {
    let file = FILES.with_borrow(|files| files.get(&key_of(path)).cloned());
    file.ok_or_else(|| io::Error::new(ErrorKind::NotFound, "the page has not been given it; drop it with the others"))
}

fn put(path: &Path, contents: Contents) {
    FILES.with_borrow_mut(|files| files.insert(key_of(path), Claim(Arc::new(Mutex::new(contents)))));
}

/// Takes in a file from the page, or its removal. That is no change to hand back.
pub(crate) fn adopt(path: &Path, bytes: Option<Vec<u8>>, modified: Duration) {
    match bytes {
        _ if is_in_use(path) => {}
        Some(bytes) => put(path, Contents { bytes, modified, is_changed: false }),
        None => drop(FILES.with_borrow_mut(|files| files.remove(&key_of(path)))),
    }
}

/// The files that have been written since the last call, and then with `None` those that have been removed.
pub(crate) fn take_changes() -> Vec<(PathBuf, Option<Vec<u8>>)> {
    let written = |(path, file): (&PathBuf, &Claim)| {
        let mut contents = file.contents();
        std::mem::take(&mut contents.is_changed).then(|| (path.clone(), Some(contents.bytes.clone())))
    };
    let removed = REMOVED.take().into_iter().filter(|path| is_free(path)).map(|path| (path, None));
    FILES.with_borrow(|files| files.iter().filter_map(written).chain(removed).collect())
}

pub(crate) fn data_folder() -> io::Result<PathBuf> {
    Ok(DATA_FOLDER.into())
}

pub(crate) fn about(path: &Path) -> Option<About> {
    let file = find(path).ok()?;
    let Contents { bytes, modified, .. } = &*file.contents();
    Some(About {
        is_file: true,
        is_folder: false,
        is_read_only: false,
        length: bytes.len() as u64,
        modified: *modified,
    })
}

pub(crate) fn is_free(path: &Path) -> bool {
    find(path).is_err()
}

pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    key_of(a) == key_of(b) && !is_free(a)
}

pub(crate) fn open(path: &Path) -> io::Result<Cursor<Vec<u8>>> {
    find(path).map(|file| Cursor::new(file.contents().bytes.clone()))
}

pub(crate) fn list(folder: &Path) -> Vec<PathBuf> {
    let folder = key_of(folder);
    FILES.with_borrow(|files| files.keys().filter(|path| path.parent() == Some(&folder)).cloned().collect())
}

pub(crate) fn make_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn create_new(path: &Path) -> io::Result<()> {
    if is_free(path) { write_atomically(path, &[]) } else { Err(ErrorKind::AlreadyExists.into()) }
}

pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    put(path, Contents { bytes: bytes.to_vec(), modified: wall_clock(), is_changed: true });
    Ok(())
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    find(path)?;
    FILES.with_borrow_mut(|files| files.remove(&key_of(path)));
    REMOVED.with_borrow_mut(|removed| removed.insert(key_of(path)));
    Ok(())
}

pub(crate) fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    let (from, to) = (from.as_ref(), to.as_ref());
    let file = find(from)?;
    file.contents().is_changed = true;
    remove(from)?;
    FILES.with_borrow_mut(|files| files.insert(key_of(to), file));
    Ok(())
}

pub(crate) fn is_in_use(path: &Path) -> bool {
    FILES.with_borrow(|files| files.get(&key_of(path)).is_some_and(|file| Arc::strong_count(&file.0) > 1))
}

pub(crate) fn claim(path: &Path) -> io::Result<Option<Claim>> {
    if is_free(path) {
        create_new(path)?;
    }
    (!is_in_use(path)).then(|| find(path)).transpose()
}

/// With one thread there is nobody to wait for.
pub(crate) fn wait_for(_: &Path) -> io::Result<impl Sized + use<>> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recording_follows_its_rename_and_the_page_hears_of_each_change_once() {
        let [recent, kept] = ["/storage/recent/a", "/storage/kept/a"].map(PathBuf::from);
        let mut recording = claim(&recent).unwrap().unwrap();
        recording.write_all(b"one").unwrap();
        assert!(claim(&recent).unwrap().is_none());
        assert_eq!(take_changes(), [(recent.clone(), Some(b"one".to_vec()))]);

        rename(&recent, &kept).unwrap();
        recording.write_all(b" two").unwrap();
        assert_eq!(take_changes(), [(kept.clone(), Some(b"one two".to_vec())), (recent, None)]);
        assert_eq!((take_changes(), list(Path::new("/storage/kept"))), (Vec::new(), vec![kept]));
    }

    #[test]
    fn what_the_page_gives_is_not_handed_back_and_spares_a_file_in_use() {
        let recording = claim(Path::new("run")).unwrap();
        take_changes();
        adopt(Path::new("room.map"), Some(b"..".to_vec()), Duration::ZERO);
        adopt(Path::new("run"), None, Duration::ZERO);
        assert_eq!(open(Path::new("./room.map")).unwrap().into_inner(), b"..");
        assert_eq!((take_changes(), list(Path::new(".")).len()), (Vec::new(), 2));
        drop(recording);
        adopt(Path::new("run"), None, Duration::ZERO);
        assert!(is_free(Path::new("run")));
    }
}
