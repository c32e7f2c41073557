//! The ways in which a crate may be set up. Each one's path has a space in it.

use crate::scratch::{Scratch, manifest, printing, templates_only};

const GREET: (&str, &str) = ("prompts.yaml", "templates: { greet: 'Hi {name}' }");
const CALL: &str = "prompts::greet(prompts::GreetArgs { name: \"Ada\" })";

#[test]
fn a_renamed_dependency_in_edition_2021() {
    let renamed = templates_only().replacen("include-prompts = {", "words = { package = \"include-prompts\",", 1);
    let main = printing(CALL).replace("include_prompts::", "words::");
    let manifest = manifest("renamed", &renamed).replace("2024", "2021");
    assert_eq!(
        Scratch::new("renamed", "", &[GREET, ("src/main.rs", &main), ("Cargo.toml", &manifest)]).run(),
        "Hi Ada"
    );
}

#[test]
fn a_member_takes_its_own_file_else_the_workspaces() {
    let root =
        format!("[workspace]\nresolver = \"3\"\nmembers = [\"a b\"]\n[workspace.dependencies]\n{}", templates_only());
    let member = manifest("member", "include-prompts.workspace = true");
    let scratch = Scratch::new(
        "member",
        "",
        &[GREET, ("Cargo.toml", &root), ("a b/Cargo.toml", &member), ("a b/src/main.rs", &printing(CALL))],
    );
    let (out, err) = scratch.cargo(&["run"]);
    assert!(out == "Hi Ada" && err.contains("warning[outside-package]"), "{out} {err}");

    let unpublished = member.replace("[features]", "publish = false\n[features]");
    scratch.write(&[("a b/Cargo.toml", &unpublished)]);
    assert!(!scratch.cargo(&["run"]).1.contains("warning"));
    scratch.write(&[("a b/prompts.yaml", "templates: { greet: 'Yo {name}' }"), ("a b/src/main.rs", &printing(CALL))]);
    assert_eq!(scratch.run(), "Yo Ada");
}

#[test]
fn no_file_is_an_error_that_shows_how_to_start_one() {
    let error = Scratch::new("no-file", &templates_only(), &[("src/main.rs", &printing(CALL))])
        .try_cargo(&["build"])
        .unwrap_err();
    assert!(error.contains("cargo prompts init") && error.contains("greet: \"Hello {name}\""), "{error}");
    assert!(error.contains("due to 1 previous error"), "{error}");
}

#[test]
fn typed_templates_alone_need_no_async_runtime() {
    let tree = Scratch::new("alone", &templates_only(), &[("src/main.rs", "")])
        .cargo(&["tree", "--edges", "normal,no-proc-macro", "--prefix", "none"])
        .0;
    let names: Vec<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["alone", "include-prompts", "prompts-core"]);
}
