//! Overrides: a second file, merged entry by entry into the build's spec and put through the same
//! stages. An entry that causes an error is taken out, and the stages run again.

mod merge;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub use merge::Change;

use crate::diagnostic::{Code, Diagnostic, Level, Problem, Report, Style, publish};
use crate::model::Model;
use crate::read::{self, Entry, Files, Span, Spec};
use crate::resolve::{self, Package};

/// How often the stages may run for one file, so that no file can keep a server from starting.
const RUNS: usize = 64;

/// What a build compiled from.
pub struct Compiled {
    spec: Spec,
    package: Package,
    /// The build has already shown these.
    known: HashSet<Identity>,
}

pub struct Outcome {
    /// The changes that apply, and the result unless there are none. `None` if the file as a whole was refused.
    pub accepted: Option<(Vec<Change>, Option<Model>)>,
    /// In source order. An error means that some part of the file was refused.
    pub problems: Vec<Problem>,
    /// The files and folders whose change would change the outcome.
    pub inputs: Vec<PathBuf>,
}

impl Outcome {
    /// The outcome if there is no file at `path`: the embedded text, silently.
    pub fn if_missing(path: &Path) -> Option<Self> {
        let is_missing = path.metadata().is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound);
        is_missing.then(|| Self {
            accepted: Some((Vec::new(), None)),
            problems: Vec::new(),
            inputs: vec![path.to_owned()],
        })
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.level == Level::Error)
    }

    /// To a running server, each problem is only a warning.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let lowered = self.problems.iter().map(|problem| Problem { level: Level::Warning, ..problem.clone() });
        publish(&lowered.collect::<Vec<_>>(), Style::Plain)
    }
}

/// What tells problems apart, wherever they point.
type Identity = (Code, String, Option<Entry>);

fn identity(problem: &Problem) -> Identity {
    (problem.code, problem.message.clone(), problem.entry.clone())
}

impl Compiled {
    pub fn new((mut spec, package): (Spec, Package)) -> Self {
        let mut report = Report::default();
        let model = crate::compile(&spec, &package, &mut report);
        merge::fix_arguments(&mut spec, &model);
        let known = report.finish(&spec).iter().map(identity).collect();
        Self { spec, package, known }
    }

    /// Reads the override at `path`. An entry that is refused keeps its change in `previous`, if any.
    pub fn load(&self, path: &Path, flags: &[(&str, bool)], previous: &[Change]) -> Outcome {
        let folder = path.parent().map(|parent| parent.join(".")).and_then(|folder| folder.canonicalize().ok());
        let mut files = Files::shown_from(Path::new(""));
        (files.confined_to, files.allows_globs) = (Some(folder.unwrap_or_else(|| path.to_owned())), true);

        let mut report = Report::default();
        let file = read::read(path, &Span::default(), Some(&self.spec), &mut files, &mut report);
        let changes = file.as_ref().map(|file| merge::changes(&self.spec, file, &mut report));
        let mut problems = report.finish(&self.spec);
        let accepted = file
            .zip(changes)
            .filter(|_| !problems.iter().any(|problem| problem.code == Code::TooLarge && problem.entry.is_none()));
        let accepted = accepted.and_then(|(file, changes)| {
            let previous = previous.iter().map(|change| (change.entry.clone(), change)).collect();
            let mut trial = Trial { compiled: self, flags, changes, previous, restored: HashSet::new(), runs: 0 };
            // A warning about an entry that the file leaves as it was is the build's.
            let changed: HashSet<_> = trial.changes.iter().map(|change| &change.entry).collect();
            problems.retain(|problem| {
                problem.level == Level::Error
                    || problem.span.entry.as_ref().is_some_and(|entry| changed.contains(entry))
            });
            trial.refuse(
                problems
                    .iter()
                    .filter(|problem| problem.level == Level::Error)
                    .filter_map(|problem| problem.span.entry.clone())
                    .collect(),
            );
            trial.settle(&file.span, &mut problems)
        });

        problems.sort_by_key(|problem| problem.span.order());
        Outcome { accepted, problems, inputs: files.inputs }
    }
}

/// The search for the changes that can stand.
struct Trial<'a> {
    compiled: &'a Compiled,
    flags: &'a [(&'a str, bool)],
    /// Vars and fragments come before the texts that use them.
    changes: Vec<Change>,
    previous: HashMap<Entry, &'a Change>,
    /// Entries that went back to their previous change, whose warnings were given then.
    restored: HashSet<Entry>,
    runs: usize,
}

impl Trial<'_> {
    fn settle(mut self, file: &Span, reported: &mut Vec<Problem>) -> Option<(Vec<Change>, Option<Model>)> {
        while !self.changes.is_empty() {
            let Some((model, problems)) = self.run(self.changes.len()) else {
                let mut report = Report::default();
                let message =
                    format!("the mistakes in this file lead to more than the limit of {RUNS} rounds of checks");
                report.add(Code::TooLarge, file, message).help("mend the mistakes reported with this one");
                reported.extend(report.finish(&self.compiled.spec));
                return None;
            };
            let (errors, warnings): (Vec<_>, Vec<_>) =
                problems.into_iter().partition(|problem| problem.level == Level::Error);
            if errors.is_empty() {
                // An override cannot remove an argument, so it need not use one.
                let warnings = warnings
                    .into_iter()
                    .filter(|problem| problem.span.file.is_some() || problem.code != Code::UnusedArgument);
                for mut warning in warnings {
                    let entry = self.own_entry(&warning).or_else(|| self.search(&mut warning));
                    reported.extend(entry.filter(|entry| !self.restored.contains(entry)).map(|_| warning));
                }
                return Some((self.changes, Some(model)));
            }
            let mut blamed: Vec<_> =
                errors.iter().filter_map(|error| Some((self.own_entry(error)?, error.clone()))).collect();
            if blamed.is_empty() {
                let mut error = errors[0].clone();
                blamed.extend(self.search(&mut error).map(|entry| (entry, error)));
            }
            reported.extend(
                blamed.iter().filter(|(entry, _)| !self.restored.contains(entry)).map(|(_, error)| error.clone()),
            );
            self.refuse(blamed.into_iter().map(|(entry, _)| entry).collect());
        }
        Some((Vec::new(), None))
    }

    /// Runs the stages with the first `count` changes.
    fn run(&mut self, count: usize) -> Option<(Model, Vec<Problem>)> {
        self.runs += 1;
        if self.runs > RUNS {
            return None;
        }
        let Compiled { spec: compiled, package, known } = self.compiled;
        let (spec, mut report) = (merge::apply(compiled, &self.changes[..count]), Report::default());
        let resolved = resolve::resolve(&spec, compiled, package, &mut report);
        crate::check::check(&spec, package, &resolved, &mut report);
        let scene =
            crate::render::Scene { flags: Some(self.flags), ..crate::render::Scene::new(&resolved.model.server, &[]) };
        let mut problems = report.finish(&spec);
        problems.retain(|problem| {
            scene.holds(&problem.when) && (problem.span.file.is_some() || !known.contains(&identity(problem)))
        });
        Some((resolved.model, problems))
    }

    /// The entry that a problem points into, unless a var or fragment may be the real cause.
    fn own_entry(&self, problem: &Problem) -> Option<Entry> {
        let is_of_whole_text = matches!(problem.code, Code::BrokenRule | Code::MissingSection);
        let shares =
            self.changes.first().is_some_and(|change| matches!(change.entry, Entry::Var(_) | Entry::Fragment(_)));
        problem.span.entry.clone().filter(|_| problem.span.file.is_some() && !(is_of_whole_text && shares))
    }

    /// Finds, by halves, the first change with which `problem` appears, and points it there.
    fn search(&mut self, problem: &mut Problem) -> Option<Entry> {
        let (wanted, mut low, mut high) = (identity(problem), 0, self.changes.len());
        while high - low > 1 {
            let middle = low.midpoint(high);
            match self.run(middle)?.1.iter().any(|found| identity(found) == wanted) {
                true => high = middle,
                false => low = middle,
            }
        }
        let culprit = &self.changes[low];
        problem.span = culprit.span.clone();
        Some(culprit.entry.clone())
    }

    fn refuse(&mut self, entries: HashSet<Entry>) {
        self.changes.retain(|change| !entries.contains(&change.entry));
        for entry in entries {
            if let Some(change) = self.previous.remove(&entry) {
                self.changes.push(change.clone());
                self.restored.insert(entry);
            }
        }
        self.changes.sort_by_key(Change::order);
    }
}
