//! Writes a replay as the run goes.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use super::{
    Scenario,
    format::{SIGNATURE, Stretch, encode_start, encode_stretch},
    tape::Tape,
};
use crate::files::InputError;

/// A crash loses at most this many ticks.
const STRETCH: usize = 120;

pub(crate) struct Recorder {
    pub(super) path: PathBuf,
    sink: Box<dyn Write + Send + Sync>,
    /// How many of the tape's inputs, edits and checks are in the file.
    written: [usize; 3],
}

impl Recorder {
    /// Refuses a path that holds anything but a replay.
    pub(crate) fn check_target(path: &Path) -> Result<(), InputError> {
        // A device or a pipe holds nothing to destroy, and reading it could block.
        if !path.is_file() {
            return Ok(());
        }
        let mut start = Vec::new();
        let read = File::open(path).and_then(|file| file.take(SIGNATURE.len() as u64).read_to_end(&mut start));
        match read {
            Ok(_) if start.is_empty() || start == SIGNATURE => Ok(()),
            Ok(_) => Err(InputError::new(path.display(), "exists and is not a replay, so it will not be overwritten")),
            Err(error) => Err(InputError::new(path.display(), format!("cannot be read: {error}"))),
        }
    }

    /// Records to `path`, replacing an earlier replay. `-` is standard output.
    pub(crate) fn create(path: &Path) -> Result<Self, InputError> {
        if path == Path::new("-") {
            return Ok(Self::to(path, io::stdout()));
        }
        Self::check_target(path)?;
        let file = File::create(path)
            .map_err(|error| InputError::new(path.display(), format!("cannot be written: {error}")))?;
        Ok(Self::to(path, file))
    }

    pub(super) fn to(path: &Path, sink: impl Write + Send + Sync + 'static) -> Self {
        Self { path: path.to_owned(), sink: Box::new(sink), written: [0; 3] }
    }

    pub(super) fn begin(&mut self, scenario: &Scenario) -> io::Result<()> {
        self.sink.write_all(&encode_start(scenario))
    }

    /// Writes what is new on the tape, if there is enough of it or this is the end.
    pub(super) fn catch_up(&mut self, tape: &Tape, is_last: bool) -> io::Result<()> {
        let [inputs, edits, checks] = self.written;
        if tape.inputs.len() - inputs < STRETCH && !is_last {
            return Ok(());
        }
        let to_json = |(tick, edit): &(u32, _)| Ok((*tick, serde_json::to_string(edit)?));
        let stretch = Stretch {
            inputs: tape.inputs[inputs..].iter().map(|input| input.0).collect(),
            edits: tape.edits[edits..].iter().map(to_json).collect::<io::Result<_>>()?,
            checks: tape.checks[checks..].to_vec(),
            is_last,
        };
        self.written = [tape.inputs.len(), tape.edits.len(), tape.checks.len()];
        self.sink.write_all(&encode_stretch(&stretch))?;
        self.sink.flush()
    }
}
