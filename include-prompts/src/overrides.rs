//! An operator's file: loading it, and swapping its text in whole.

use std::fmt;
use std::path::{Path, PathBuf};

use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use prompts_core::overrides::{Change, Compiled, Outcome};

use crate::edition::Edition;
use crate::reporter::lock;
use crate::{Catalog, Diagnostic, Prompts};

pub struct Overrides {
    catalog: Catalog,
    path: PathBuf,
    #[cfg(feature = "watch")]
    pub reporter: Arc<crate::reporter::Reporter>,
    compiled: OnceLock<Compiled>,
    /// Most servers never reload, and read this one without a lock.
    first: OnceLock<Arc<Edition>>,
    latest: OnceLock<RwLock<Arc<Edition>>>,
    /// Held through a load, so that an older file never replaces a newer one.
    pub state: Mutex<State>,
    is_frozen: bool,
    #[cfg(feature = "rmcp")]
    pub changes: Box<dyn crate::server::subscriptions::Notifier>,
}

#[derive(Default)]
pub struct State {
    accepted: Vec<Change>,
    #[cfg(feature = "watch")]
    pub watched: crate::watch::Watched,
}

/// An override file, or a part of it, was refused.
#[derive(Clone)]
pub struct OverrideError(Vec<Diagnostic>);

impl OverrideError {
    /// Every finding, in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for OverrideError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

// `main` and `unwrap` print this form.
impl fmt::Debug for OverrideError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for OverrideError {}

impl Prompts {
    /// Takes the wording from the file at `path`, where it has any, in place of an earlier override.
    ///
    /// This never fails. A missing file is silent; a file or an entry with a mistake gives a warning,
    /// and keeps the embedded text. Name a path that the operator chose: a server's working folder
    /// is often somebody else's repository.
    ///
    /// ```
    /// # mod prompts { include_prompts::include_prompts!("doc/prompts.yaml"); }
    /// let prompts = include_prompts::Prompts::new(prompts::CATALOG).with_overrides("/etc/notes/prompts.yaml");
    /// assert_eq!(prompts.render(prompts::GreetArgs { name: "Ada" }), "Hello Ada");
    /// ```
    #[must_use]
    pub fn with_overrides(mut self, path: impl AsRef<Path>) -> Self {
        let (diagnostics, _) = self.attach(path.as_ref());
        self.reporter.report(diagnostics);
        self
    }

    /// As [`with_overrides`](Self::with_overrides), for a server that would rather not start with a
    /// faulty file.
    ///
    /// ```
    /// # mod prompts { include_prompts::include_prompts!("doc/prompts.yaml"); }
    /// let error = include_prompts::Prompts::new(prompts::CATALOG).try_with_overrides("src").unwrap_err();
    /// assert_eq!(error.diagnostics()[0].code, "missing-file"); // a folder
    /// ```
    ///
    /// # Errors
    ///
    /// If the file or an entry was refused. A missing file is no error, and lints only warn.
    pub fn try_with_overrides(mut self, path: impl AsRef<Path>) -> Result<Self, OverrideError> {
        match self.attach(path.as_ref()) {
            (diagnostics, true) => return Err(OverrideError(diagnostics)),
            (diagnostics, false) => self.reporter.report(diagnostics),
        }
        Ok(self)
    }

    /// Reads the override file again, for this value and its clones, and tells clients what changed.
    /// Warnings go where they went at the first load. Without an override it does nothing.
    ///
    /// ```
    /// # mod prompts { include_prompts::include_prompts!("doc/prompts.yaml"); }
    /// # let prompts = include_prompts::Prompts::new(prompts::CATALOG).with_overrides("/etc/notes/prompts.yaml");
    /// // On SIGHUP:
    /// if prompts.reload().is_err() {
    ///     eprintln!("some of the last good text stays");
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// If the file or an entry was refused; it keeps its last good text, and the other entries apply.
    pub fn reload(&self) -> Result<(), OverrideError> {
        let Some(overrides) = self.reloadable() else { return Ok(()) };
        let (diagnostics, has_errors) = overrides.load(false);
        let result = if has_errors { Err(OverrideError(diagnostics.clone())) } else { Ok(()) };
        self.reporter.report(diagnostics);
        result
    }

    /// Keeps the override as it is now, so that the server does not advertise `listChanged` on account
    /// of it. [`reload`](Self::reload) then does nothing; earlier clones still follow the file.
    #[must_use]
    pub fn without_reload(mut self) -> Self {
        if let Some(path) = self.overrides.as_ref().map(|overrides| overrides.path.clone()) {
            let frozen = Overrides { first: self.edition().into(), is_frozen: true, ..self.unloaded(path) };
            self.overrides = Some(Arc::new(frozen));
        }
        self
    }

    pub(crate) fn reloadable(&self) -> Option<&Arc<Overrides>> {
        self.overrides.as_ref().filter(|overrides| !overrides.is_frozen)
    }

    fn attach(&mut self, path: &Path) -> (Vec<Diagnostic>, bool) {
        // The working folder may change before a reload.
        let overrides = self.unloaded(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
        self.overrides.insert(Arc::new(overrides)).load(false)
    }

    fn unloaded(&self, path: PathBuf) -> Overrides {
        Overrides {
            catalog: self.catalog,
            path,
            #[cfg(feature = "watch")]
            reporter: self.reporter.clone(),
            compiled: OnceLock::new(),
            first: OnceLock::new(),
            latest: OnceLock::new(),
            state: Mutex::default(),
            is_frozen: false,
            #[cfg(feature = "rmcp")]
            changes: Box::new(crate::server::Changes::default()),
        }
    }
}

impl Overrides {
    #[inline]
    pub fn with_edition<T>(&self, read: impl FnOnce(&Arc<Edition>) -> T) -> T {
        let latest = self.latest.get().map(|latest| latest.read().unwrap_or_else(PoisonError::into_inner));
        read(latest.as_deref().or(self.first.get()).unwrap_or_else(|| self.catalog.embedded()))
    }

    /// The diagnostics, and whether something was refused. With `only_if_still`, nothing is taken
    /// from files that changed while they were read.
    pub fn load(&self, only_if_still: bool) -> (Vec<Diagnostic>, bool) {
        let mut state = lock(&self.state);
        #[cfg(feature = "watch")]
        let before = state.watched.look(&self.path);
        let outcome = Outcome::if_missing(&self.path).unwrap_or_else(|| {
            let compiled = self.compiled.get_or_init(|| Compiled::new(self.catalog.tables.source()));
            compiled.load(&self.path, self.catalog.flags, &state.accepted)
        });
        let found = (outcome.warnings(), outcome.has_errors());
        #[cfg(feature = "watch")]
        let was_still = state.watched.record(before, outcome.inputs);
        #[cfg(not(feature = "watch"))]
        let was_still = true;
        if only_if_still && !was_still {
            return (Vec::new(), false);
        }
        let edition = outcome.accepted.map(|(changes, model)| {
            state.accepted = changes;
            model.map_or_else(
                || self.catalog.embedded().clone(),
                |model| Arc::new(Edition::overridden(self.catalog.tables, model)),
            )
        });
        match (self.first.get(), edition) {
            (None, edition) => drop(self.first.set(edition.unwrap_or_else(|| self.catalog.embedded().clone()))),
            (Some(first), Some(edition)) => self.swap(first, edition),
            (Some(_), None) => {}
        }
        found
    }

    fn swap(&self, first: &Arc<Edition>, new: Arc<Edition>) {
        let latest = self.latest.get_or_init(|| RwLock::new(first.clone()));
        let old = std::mem::replace(&mut *latest.write().unwrap_or_else(PoisonError::into_inner), new.clone());
        #[cfg(feature = "rmcp")]
        self.changes.announce(&old, &new);
        drop(old);
    }
}
