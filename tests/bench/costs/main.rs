//! What include-prompts costs a build and a process, beside the peers. Linux only.
//!
//! Names on the command line choose among the parts; with none, all of them run.

mod builds;
mod crates;
mod limits;
mod processes;
mod project;

use project::Project;

type Part = fn(&Project);

const PARTS: [(&str, Part); 7] = [
    ("edit", builds::edit),
    ("scan", builds::scan),
    ("clean", builds::clean),
    ("size", builds::size),
    ("spawn", processes::spawn),
    ("get", processes::get),
    ("limits", limits::run),
];

fn main() {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let project = Project::create();
    for (name, part) in
        PARTS.into_iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|word| word == name))
    {
        println!("\n== {name}");
        part(&project);
    }
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
