//! The generated code itself.

use std::path::Path;

use prompts_build::__private::{Manifest, Request, expand, pretty};
use prompts_tests::assert_is_committed;

use crate::scratch::{Scratch, fixture, ours, templates_only};

const LIB: &str = "//! Docs.\n#![deny(warnings, missing_docs, clippy::pedantic)]\n
/// Public.\npub mod public { include_prompts::include_prompts!(); }\n
mod unused { include_prompts::include_prompts!(); }\n";

fn golden(name: &'static str, more: &str) -> Scratch {
    Scratch::new(
        name,
        &(templates_only() + more),
        &[("prompts.yaml", &fixture("golden/prompts.yaml")), ("src/lib.rs", LIB)],
    )
}

fn code_of(folder: &Path) -> String {
    let manifest = Some(Manifest::read(folder).unwrap());
    pretty(&Request { manifest, file: Some(folder.join("prompts.yaml")), ..Request::default() }.run()).unwrap()
}

#[test]
fn the_code_is_the_same_in_every_folder_and_from_both_front_ends() {
    let [first, second] = [golden("golden", ""), golden("golden", "")];
    let code = code_of(first.folder.path());
    assert_eq!(code, code_of(second.folder.path()));
    assert_is_committed("tests/builds/fixtures/golden/generated.rs", &code);

    // The macro's code differs by its layout, and by the lines that make Cargo watch the inputs.
    let (by_macro, _) = expand(first.folder.path(), None, None).unwrap();
    let by_macro: String =
        by_macro.lines().filter(|line| !line.contains("include_bytes!")).map(|line| format!("{line}\n")).collect();
    assert_eq!(prettyplease::unparse(&syn::parse_file(&by_macro).unwrap()), code);
}

#[test]
fn it_is_clean_under_pedantic_clippy_and_rustdoc_and_holds_no_doc_test() {
    let by_script = golden("clean-by-script", &format!("[build-dependencies]\n{}", ours("prompts-build", "")));
    by_script.write(&[("build.rs", &fixture("quickstart/build.rs"))]);
    for scratch in [golden("clean-by-macro", ""), by_script] {
        scratch.cargo(&["clippy"]);
        scratch.cargo(&["doc", "--no-deps"]);
        assert!(scratch.cargo(&["test", "--doc"]).0.contains("running 0 tests"));
    }
}
