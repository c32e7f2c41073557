//! Which of a package's types make the server that is asked about.

use prompts_core::diagnostic::{Code, Report};
use prompts_core::model::NewlyRead;
use prompts_core::resolve::Package;
use prompts_core::source::{Span, Text};

use super::types::{ServerType, last_segment, written_name};
use super::unread_tools;

pub struct Wanted<'a> {
    /// None, if the package is to have one server.
    pub types: &'a [Text],
    /// The file that should name them.
    pub span: &'a Span,
}

pub fn choose<'a>(
    mut types: Vec<ServerType<'a>>,
    wanted: &Wanted<'_>,
    package: &mut Package,
    report: &mut Report,
) -> Vec<ServerType<'a>> {
    if wanted.types.is_empty() {
        return the_only_server(types, wanted.span, package, report);
    }
    let chosen: Vec<_> = wanted.types.iter().filter_map(|name| named(name, &types, package, report)).collect();
    types.retain(|found| chosen.contains(&found.name));
    // The scan of the first edition took an alias for a type of its own.
    let is_named = |name: String| wanted.types.iter().any(|wanted| last_segment(wanted) == name);
    for server in types.iter_mut().filter(|server| server.has_aliases()) {
        for draft in
            server.tools.iter_mut().filter(|draft| draft.router.is_some_and(|router| !is_named(written_name(router))))
        {
            draft.found.tool.newly_read = NewlyRead::Tool;
        }
    }
    types
}

fn the_only_server<'a>(
    mut types: Vec<ServerType<'a>>,
    span: &Span,
    package: &mut Package,
    report: &mut Report,
) -> Vec<ServerType<'a>> {
    let names = |is_counted: fn(&ServerType<'a>) -> bool| -> Vec<_> {
        types.iter().filter(|found| is_counted(found)).map(|found| found.name.clone()).collect()
    };
    let (servers, known_before) = (names(ServerType::is_server), names(ServerType::was_server));
    if servers.len() < 2 {
        return types;
    }
    let message = format!("the package has several servers: `{}`", servers.join("`, `"));
    if known_before.len() > 1 {
        package.scan_failed = true;
        let help = format!("say which one this file is for: `scan: {{ types: [{}] }}`", servers[0]);
        report.add(Code::InvalidValue, span, message).help(help);
        return Vec::new();
    }
    // A file that was written for the one server that could be seen is still for that one.
    for server in types.iter_mut().filter(|found| found.is_server() && !found.was_server()) {
        server.tools.retain(|draft| draft.found.tool.newly_read != NewlyRead::Tool);
    }
    if known_before.is_empty() {
        package.unread.push(unread_tools(span.clone(), &format!("{message}, and `scan.types` names none")));
    }
    types
}

/// The full name of the type that `name` means.
fn named(name: &Text, types: &[ServerType<'_>], package: &mut Package, report: &mut Report) -> Option<String> {
    let mut found: Vec<_> = types.iter().filter(|found| found.is_called(last_segment(name))).collect();
    // A path may be a re-export's, so it counts only where the name is not enough.
    if found.len() > 1 {
        found.retain(|found| found.has_path(name));
    }
    let names: Vec<_> = found.iter().map(|found| found.name.as_str()).collect();
    if let [only] = names[..] {
        return Some(only.to_owned());
    }
    let had_failed = std::mem::replace(&mut package.scan_failed, true);
    if names.len() > 1 {
        report
            .add(Code::InvalidValue, &name.span, format!("several types are called `{name}`"))
            .help(format!("use one of `{}`", names.join("`, `")));
    } else if !had_failed || !types.is_empty() {
        let message = format!("there is no server type `{name}`");
        let known = types.iter().map(|found| found.name.as_str());
        let otherwise = "name a type that has a `#[tool_router]` impl";
        report.unknown(Code::UnknownReference, &name.span, message, name, known, otherwise);
    }
    None
}
