//! Many runs with no window, spread over threads, with a progress bar and a Ctrl-C that keeps what is done.

use std::{
    collections::BTreeMap,
    process,
    sync::{
        Once,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use bevy::prelude::*;

use super::output::{INTERRUPTED_STATUS, Progress};
use crate::{ai::sim::Workers, game::replay::headless_app};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C was pressed. A job that sees so may return anything, as its result is dropped.
pub(super) fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst)
}

/// Calls `work` with each number below `jobs`, and returns the results in that order. After Ctrl-C it returns
/// those before the first unfinished job.
///
/// A thread keeps its app from job to job, so that a level is baked once for all its runs there.
pub(super) fn run_batch<T: Send>(
    label: &'static str,
    jobs: usize,
    threads: usize,
    work: impl Fn(&mut App, usize) -> T + Sync,
) -> Vec<T> {
    catch_ctrl_c();
    let (claimed, progress) = (AtomicUsize::new(0), Progress::new(label));
    let mut finished = BTreeMap::new();
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..threads.max(1).min(jobs) {
            let (sender, claimed, work) = (sender.clone(), &claimed, &work);
            scope.spawn(move || {
                let mut app = headless_app();
                app.insert_resource(Workers { inline: true, ..default() });
                while let job = claimed.fetch_add(1, Ordering::Relaxed)
                    && job < jobs
                {
                    let result = work(&mut app, job);
                    if is_interrupted() || sender.send((job, result)).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        loop {
            // Waking without a result brings the bar up during a long first job.
            match results.recv_timeout(Duration::from_millis(200)) {
                Ok((job, result)) => drop(finished.insert(job, result)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            progress.show(finished.len(), jobs);
        }
    });
    (0..).map_while(|job| finished.remove(&job)).collect()
}

fn catch_ctrl_c() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // If the system refuses a handler, Ctrl-C still ends the process.
        let _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::SeqCst) {
                process::exit(INTERRUPTED_STATUS.into());
            }
        });
    });
}
