//! Results on stdout, messages and progress on stderr, and files that never overwrite an input.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::{
    ai::files::InputError,
    platform::disk::{self, IN_USE, folder_of},
};

/// What shells report for a command that Ctrl-C ended.
pub(super) const INTERRUPTED_STATUS: u8 = 130;

/// Why a command stopped.
pub(super) enum Failure {
    Message(String),
    ReplayDiffers,
    FaultsFound,
    PipeClosed,
    /// By Ctrl-C. What was done has been reported.
    Interrupted,
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::Message(error.to_string())
    }
}

/// Writes a line to stderr. If that is closed there is nobody to tell.
pub(super) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub(super) fn warn<'a>(warnings: impl IntoIterator<Item = &'a String>) {
    for warning in warnings {
        note(format_args!("warning: {warning}"));
    }
}

pub(super) fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

pub(super) fn print(result: impl Display) -> Result<(), Failure> {
    let mut stdout = Output::create(Path::new("-"))?;
    stdout.write(&format!("{result}\n"))?;
    stdout.finish()
}

/// A file, or stdout for `-`.
pub(super) struct Output {
    name: String,
    writer: BufWriter<Box<dyn Write>>,
}

impl Output {
    pub(super) fn create(path: &Path) -> Result<Self, Failure> {
        let name = if is_stdout(path) { "stdout".into() } else { path.display().to_string() };
        let sink: Box<dyn Write> = if is_stdout(path) {
            Box::new(io::stdout())
        } else {
            let claim = disk::claim(path).map_err(|error| unwritable(&name, error))?;
            let mut file = claim.ok_or_else(|| InputError::new(&name, IN_USE))?;
            file.empty().map_err(|error| unwritable(&name, error))?;
            Box::new(file)
        };
        Ok(Self { name, writer: BufWriter::with_capacity(1 << 16, sink) })
    }

    /// Finds out whether [`Self::create`] would work, and leaves what the file holds.
    pub(super) fn check_opens(path: &Path) -> Result<(), Failure> {
        if is_stream(path) {
            return Ok(());
        }
        let opened = File::options().append(true).create(true).open(path);
        opened.map(drop).map_err(|error| unwritable(&path.display().to_string(), error))
    }

    /// Give it whole lines: the buffer never splits one, so an interrupted file ends cleanly.
    pub(super) fn write(&mut self, lines: &str) -> Result<(), Failure> {
        self.writer.write_all(lines.as_bytes()).map_err(|error| unwritable(&self.name, error))
    }

    pub(super) fn finish(mut self) -> Result<(), Failure> {
        self.writer.flush().map_err(|error| unwritable(&self.name, error))
    }
}

/// Finds out, before long work and without changing it, whether [`write_whole`] can write this file.
pub(super) fn check_writable(path: &Path) -> Result<(), Failure> {
    if is_stream(path) {
        return Ok(());
    }
    let file = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let opened = match File::options().append(true).open(&file) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => tempfile::tempfile_in(folder_of(&file)),
    };
    opened.map(drop).map_err(|error| unwritable(&path.display().to_string(), error))
}

/// A write that fails leaves the old file whole.
pub(super) fn write_whole(path: &Path, text: &str) -> Result<(), Failure> {
    if is_stream(path) {
        let mut output = Output::create(path)?;
        output.write(text)?;
        return output.finish();
    }
    disk::write_atomically(path, text.as_bytes()).map_err(|error| unwritable(&path.display().to_string(), error))
}

/// Stdout, a device or a pipe, none of which can be replaced.
fn is_stream(path: &Path) -> bool {
    is_same_file(path, Path::new("-")) || (path.exists() && !path.is_file())
}

fn unwritable(name: &str, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::PipeClosed,
        _ => Failure::Message(format!("{name}: cannot be written: {error}")),
    }
}

/// Refuses, before anything is written, outputs that clash with an input or each other, are in use or have no folder.
pub(super) fn check_outputs(inputs: &[PathBuf], outputs: &[(&str, Option<&Path>)]) -> Result<(), Failure> {
    let outputs: Vec<(&str, &Path)> = outputs.iter().filter_map(|&(flag, path)| Some((flag, path?))).collect();
    for (index, &(flag, path)) in outputs.iter().enumerate() {
        let refuse = |cause: String| Err(Failure::Message(format!("{flag} {}: {cause}", path.display())));
        if let Some((other, _)) = outputs[..index].iter().find(|(_, other)| is_same_file(path, other)) {
            return match is_stdout(path) || is_same_file(path, Path::new("-")) {
                true => {
                    Err(Failure::Message(format!("{other} and {flag} would both write to stdout; send one to a file")))
                }
                false => refuse(format!("{other} writes to the same file")),
            };
        } else if is_stdout(path) {
            continue;
        } else if inputs.iter().any(|input| is_same_file(path, input)) {
            return refuse("this is also an input, and would be overwritten".into());
        } else if disk::is_in_use(path) {
            return refuse(format!("this {IN_USE}"));
        } else if path.is_dir() {
            return refuse("this is a folder".into());
        } else if !folder_of(path).is_dir() {
            return refuse("its folder does not exist".into());
        }
    }
    Ok(())
}

/// Sees through links and `..`, and copes with files that do not exist yet.
fn is_same_file(a: &Path, b: &Path) -> bool {
    let means_stdout = |path: &Path| is_stdout(path) || path == Path::new("/dev/stdout");
    if means_stdout(a) || means_stdout(b) {
        means_stdout(a) && means_stdout(b)
    } else if a.exists() || b.exists() {
        // Opening a pipe to compare it could block, and sharing a device harms nothing.
        a.is_file() && b.is_file() && disk::is_same_file(a, b)
    } else {
        a.file_name() == b.file_name() && disk::is_same_file(folder_of(a), folder_of(b))
    }
}

/// A bar on stderr that appears only if the work takes a while, and only on a terminal.
pub(super) struct Progress {
    bar: ProgressBar,
    began: Instant,
}

impl Progress {
    pub(super) fn new(label: &'static str) -> Self {
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left").expect("the template is valid");
        Self { bar: ProgressBar::hidden().with_style(style).with_message(label), began: Instant::now() }
    }

    pub(super) fn show(&self, done: usize, total: usize) {
        if self.began.elapsed() < Duration::from_millis(400) {
            return;
        }
        if self.bar.length().is_none() {
            self.bar.set_length(total as u64);
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_position(done as u64);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
