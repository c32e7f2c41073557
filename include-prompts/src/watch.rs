//! Reloads the override when its files change.
//!
//! It polls. Looking at a path follows a rename, a swapped symlink and a folder that appears late,
//! and works on network and container mounts; file system events need a special case for each.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant, SystemTime};

use prompts_core::diagnostic::{Code, warning};

use crate::Prompts;
use crate::overrides::Overrides;
use crate::reporter::lock;

const POLL: Duration = Duration::from_millis(100);
/// How long the files must stay as they are, so that one in mid-save is not served.
const SETTLE: Duration = Duration::from_millis(400);

/// How a file looks from outside; `None` if it is not there.
type Stamp = Option<(u64, Option<SystemTime>, [i64; 3])>;

type Stamps = Vec<(PathBuf, Stamp)>;

#[derive(Default)]
pub struct Watched {
    /// The inputs of the last load, as they were then.
    stamps: Stamps,
    has_thread: bool,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    // Copies may keep the size and the time of the file that they replace.
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        [metadata.ino().cast_signed(), metadata.ctime(), metadata.ctime_nsec()]
    };
    #[cfg(not(unix))]
    let identity = [0; 3];
    Some((metadata.len(), metadata.modified().ok(), identity))
}

fn restamp(stamps: &Stamps) -> Stamps {
    stamps.iter().map(|(path, _)| (path.clone(), stamp(path))).collect()
}

impl Watched {
    /// The known inputs as they are now.
    pub fn look(&self, main: &Path) -> Stamps {
        if self.stamps.is_empty() { vec![(main.to_owned(), stamp(main))] } else { restamp(&self.stamps) }
    }

    /// Takes the inputs of a load that began at `before`, and tells whether they held still.
    pub fn record(&mut self, before: Stamps, mut inputs: Vec<PathBuf>) -> bool {
        inputs.sort();
        inputs.dedup();
        let after = inputs.into_iter().map(|path| (stamp(&path), path)).map(|(stamp, path)| (path, stamp)).collect();
        let was_still = restamp(&before) == before;
        self.stamps = if was_still { after } else { before };
        was_still
    }
}

impl Prompts {
    /// Reloads the override within a second of each change to it or to a file that it includes.
    ///
    /// Call it after [`with_overrides`](Self::with_overrides); without an override it does nothing.
    /// Its thread ends when the last clone is dropped.
    ///
    /// ```
    /// # mod prompts { include_prompts::include_prompts!("doc/prompts.yaml"); }
    /// let prompts = include_prompts::Prompts::new(prompts::CATALOG).with_overrides("/etc/notes/prompts.yaml").watch();
    /// ```
    #[must_use]
    pub fn watch(self) -> Self {
        if let Some(overrides) = self.reloadable()
            && !std::mem::replace(&mut lock(&overrides.state).watched.has_thread, true)
        {
            let overrides = Arc::downgrade(overrides);
            if let Err(error) =
                std::thread::Builder::new().name("include-prompts".to_owned()).spawn(move || follow(&overrides))
            {
                let help = "call `reload` after each change".to_owned();
                self.reporter.report(vec![warning(
                    Code::MissingFile,
                    format!("cannot watch the override: {error}"),
                    help,
                )]);
            }
        }
        self
    }
}

fn follow(overrides: &Weak<Overrides>) {
    let mut pending: Option<(Stamps, Instant)> = None;
    loop {
        std::thread::sleep(POLL);
        let Some(overrides) = overrides.upgrade() else { return };
        let loaded = lock(&overrides.state).watched.stamps.clone();
        let now = restamp(&loaded);
        pending = match pending {
            _ if now == loaded => None,
            Some((seen, since)) if seen == now && since.elapsed() >= SETTLE => {
                overrides.reporter.report(overrides.load(true).0);
                None
            }
            Some((seen, since)) if seen == now => Some((seen, since)),
            _ => Some((now, Instant::now())),
        };
    }
}
