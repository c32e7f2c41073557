//! What `include_prompts!` expands to, with or without a build script.

use std::path::{Path, PathBuf};

use prompts_core::diagnostic::{Diagnostic, Level, Style, publish};

use crate::compilation::{Request, fingerprint};
use crate::generate;
use crate::manifest::Manifest;

const HOW_TO_START: &str = "run `cargo prompts init`, or create the file:

    instructions: What this server is for.
    templates:
      greet: \"Hello {name}\"
";

/// The variable through which a build script announces its output for `file`, or for a bare call.
/// It names the package, because tests pass their variables on to the builds that they start.
pub fn announcement(package: &Path, file: Option<&Path>) -> String {
    let real = file.map(|file| file.canonicalize().unwrap_or_else(|_| file.to_owned()));
    format!("INCLUDE_PROMPTS_{:016X}", fingerprint(&format!("{package:?}{real:?}")))
}

/// The Rust source that the macro stands for in the package at `folder`, and the warnings to print.
pub fn expand(folder: &Path, path: Option<&str>, caller: Option<PathBuf>) -> Result<(String, Vec<Diagnostic>), String> {
    let named =
        path.map(|path| folder.join(path)).or_else(|| Some(folder.join("prompts.yaml")).filter(|file| file.exists()));
    let variable = announcement(folder, named.as_deref());
    if std::env::var_os(&variable).is_some() {
        return Ok((format!("::core::include!(::core::env!({variable:?}));"), Vec::new()));
    }

    let manifest = Manifest::read(folder)?;
    let missing = || {
        format!(
            "[missing-file] there is no prompts.yaml in the package's folder or the workspace root\n  = help: {HOW_TO_START}"
        )
    };
    let file = named.or_else(|| manifest.default_file()).ok_or_else(missing)?;
    if let Some(path) = path.filter(|_| !file.exists()) {
        return Err(format!(
            "[missing-file] there is no `{path}`\n  = help: the path is relative to the package; correct it, {HOW_TO_START}"
        ));
    }
    let shown_from = std::env::current_dir().unwrap_or_default();
    let compilation =
        Request { manifest: Some(manifest), file: Some(file), caller, shown_from, ..Request::default() }.run();

    let mut code = generate::source(&compilation);
    // Naming a file is the only way for a macro to have Cargo watch it.
    for input in compilation.inputs.iter().filter(|input| input.is_file()).filter_map(|input| input.to_str()) {
        code += &format!("const _: &[u8] = ::core::include_bytes!({input:?});\n");
    }
    let warnings: Vec<_> = compilation.problems.into_iter().filter(|problem| problem.level == Level::Warning).collect();
    Ok((code, publish(&warnings, Style::Plain)))
}
