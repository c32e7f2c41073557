//! How long hostile and merely large input takes, under a cap of 1 GiB of memory.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::project::{Project, checkout};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

/// Each input, and what its diagnostics must name.
fn inputs() -> Vec<(&'static str, String, &'static str)> {
    let mistakes = |count| format!("templates:\n{}", lines(count, |n| format!("  t{n}: '{{prompt.x{n}y}}'\n")));
    let doubling = lines(60, |n| format!("  f{n}: '{{> f{0}}}{{> f{0}}}'\n", n - 1));
    vec![
        ("file over 8 MiB", "#".repeat(9 << 20), "8 MiB"),
        (
            "alias bomb",
            format!("x-0: &a0 []\n{}", lines(40, |n| format!("x-{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))),
            "64 MiB",
        ),
        (
            "1 MiB aliased 5,000 times",
            format!("x-a: &a {}\nx-b: [{}]", "x".repeat(1 << 20), "*a, ".repeat(5000)),
            "64 MiB",
        ),
        (
            "50,000 tags aliased 200 times",
            format!("x-a: &a '{}'\ntemplates:\n{}", "{a}".repeat(50_000), lines(200, |n| format!("  t{n}: *a\n"))),
            "64 MiB",
        ),
        ("doubling fragments", format!("instructions: '{{> f60}}'\nfragments:\n  f0: text\n{doubling}"), "64 MiB"),
        ("7 MiB of [", format!("x-a: {}", "[".repeat(7 << 20)), "64 levels"),
        ("4 million items in [[ ]]", format!("x-a: [[{}]]", "a,".repeat(4_000_000)), "500000 punctuation"),
        ("100,000 nested blocks", format!("templates: {{ t: '{}' }}", "{#if a}".repeat(100_000)), "64 levels"),
        (
            "500,000 mistakes",
            format!("x-a: &a '{}'\ntemplates:\n{}", "{/if}".repeat(1000), lines(500, |n| format!("  t{n}: *a\n"))),
            "limit of 50000",
        ),
        ("2,000 mistakes", mistakes(2000), "x2000y"),
        ("20,000 mistakes", mistakes(20_000), "x20000y"),
    ]
}

/// Runs `command` in `folder`, checks that it names `expected`, and gives its seconds.
fn time(folder: &Path, command: &[&Path], expected: &str) -> f64 {
    let start = Instant::now();
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -v 1048576 && exec \"$@\" 2>&1", "sh"]).args(command).current_dir(folder);
    let output = shell.output().unwrap();
    let (seconds, printed) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout));
    assert!(printed.contains(expected), "{command:?} did not name {expected}: {printed:.2000}");
    seconds
}

pub fn run(project: &Project) {
    let (expand, load) = (project.binary("expand", false), project.binary("load", false));
    let manifest = checkout().join("Cargo.toml");
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    project.cargo(&[
        "build",
        "--manifest-path",
        manifest.to_str().unwrap(),
        "--workspace",
        "--bin",
        "cargo-prompts",
        "--target-dir",
        target.to_str().unwrap(),
    ]);
    let (cli, folder) = (target.join("debug/cargo-prompts"), project.folder.join("hostile"));
    project.write("hostile/Cargo.toml", "[package]\nname = \"hostile\"\n\n[workspace]\n");
    project.write("hostile/src/main.rs", "");

    println!("{:30} {:>7} {:>7} {:>8}  (seconds, unoptimised)", "", "macro", "CLI", "override");
    for (name, yaml, expected) in inputs() {
        project.write("hostile/prompts.yaml", &yaml);
        let [expand, cli, load] =
            [&[&*expand][..], &[&cli, Path::new("check")], &[&load]].map(|command| time(&folder, command, expected));
        println!("{name:30} {expand:7.2} {cli:7.2} {load:8.2}");
    }
    project.write("hostile/prompts.yaml", "templates: { t: '{#each l}{#each l}{#each l}{this}{/each}{/each}{/each}' }");
    let list = format!("l={}", "a,".repeat(20_000));
    let seconds =
        time(&folder, &[&cli, Path::new("render"), Path::new("t"), Path::new("--arg"), Path::new(&list)], "64 MiB");
    println!("{:30} {:7} {seconds:7.2}", "20,000 items in three loops", "");
}
