//! Writes a replay as the run goes.

use std::{
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use super::{
    Scenario,
    format::{SIGNATURE, Stretch, encode_start, encode_stretch},
    tape::Tape,
};
use crate::{
    ai::files::InputError,
    platform::disk::{self, IN_USE},
};

/// A crash loses at most this many ticks.
const STRETCH: usize = 120;

pub(crate) struct Recorder {
    pub(super) path: PathBuf,
    /// Standard output if there is none.
    file: Option<disk::Claim>,
    /// It made the file, and has put nothing in it.
    is_unused: bool,
    /// How many of the tape's inputs, edits, checks and keyframes are in the file.
    written: [usize; 4],
}

impl Recorder {
    /// Refuses a path that holds anything but a replay, or one that is in use.
    pub(crate) fn check_target(path: &Path) -> Result<(), InputError> {
        // A device or a pipe holds nothing to destroy, and reading it could block.
        if !disk::is_file(path) {
            return Ok(());
        } else if disk::is_in_use(path) {
            return Err(InputError::new(path.display(), IN_USE));
        }
        let mut start = Vec::new();
        let read = disk::open(path).and_then(|file| file.take(SIGNATURE.len() as u64).read_to_end(&mut start));
        match read {
            Ok(_) if start.is_empty() || start == SIGNATURE => Ok(()),
            Ok(_) => Err(InputError::new(path.display(), "exists and is not a replay, so it will not be overwritten")),
            Err(error) => Err(InputError::new(path.display(), format!("cannot be read: {error}"))),
        }
    }

    /// Claims `path`. An earlier replay there stays whole until the run begins. `-` is standard output.
    pub(crate) fn create(path: &Path) -> Result<Self, InputError> {
        if path == Path::new("-") {
            return Ok(Self::to(path, None, false));
        }
        Self::check_target(path)?;
        let is_new = disk::is_free(path);
        match disk::claim(path) {
            Ok(None) => Err(InputError::new(path.display(), IN_USE)),
            Ok(file) => Ok(Self::to(path, file, is_new)),
            Err(error) => Err(InputError::new(path.display(), format!("cannot be written: {error}"))),
        }
    }

    pub(super) fn to(path: &Path, file: Option<disk::Claim>, is_unused: bool) -> Self {
        Self { path: path.to_owned(), file, is_unused, written: [0; 4] }
    }

    pub(super) fn begin(&mut self, scenario: &Scenario, tape: &Tape) -> io::Result<()> {
        self.file.as_mut().map_or(Ok(()), disk::Claim::empty)?;
        self.write(&encode_start(scenario, tape))?;
        self.is_unused = false;
        Ok(())
    }

    /// Writes what is new on the tape, if there is enough of it or this is the end.
    pub(super) fn catch_up(&mut self, tape: &Tape, is_last: bool) -> io::Result<()> {
        let [inputs, edits, checks, keyframes] = self.written;
        if tape.inputs.len() - inputs < STRETCH && !is_last {
            return Ok(());
        }
        let to_json = |(tick, edit): &(u32, _)| Ok((*tick, serde_json::to_string(edit)?));
        let (inputs, third_bytes): (_, Vec<u8>) =
            tape.inputs[inputs..].iter().map(|input| ([input.0[0], input.0[1]], input.0[2])).unzip();
        let stretch = Stretch {
            inputs,
            edits: tape.edits[edits..].iter().map(to_json).collect::<io::Result<_>>()?,
            checks: tape.checks[checks..].to_vec(),
            is_last,
        };
        self.written = [tape.inputs.len(), tape.edits.len(), tape.checks.len(), tape.keyframes.len()];
        self.write(&encode_stretch(&stretch, &tape.keyframes[keyframes..], &third_bytes))?;
        self.file.as_ref().filter(|_| is_last).map_or(Ok(()), disk::Claim::sync)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.file {
            Some(file) => file.write_all(bytes),
            None => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if self.is_unused {
            // A run that was refused has its own error to report.
            let _ = disk::remove(&self.path);
        }
    }
}
