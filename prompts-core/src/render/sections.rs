//! The generated sections. They are written as [`Parts`], with each tool's text under its `cfg`,
//! so that the `const` and the live server share one wording.

use std::collections::BTreeMap;

use super::escape::cell;
use crate::model::{Part, Parts, Section, Server, Test, Tool};

/// Ends the trigger section, and the trigger tool's default description.
pub const PASS_THROUGH: &str = "DO NOT rewrite, correct or explain the command. JUST pass the exact command.";

pub fn write(section: Section, server: &Server, tools: &[Tool]) -> Parts {
    let (present, text) = body(section, server, tools);
    let mut out = Parts::default();
    out.when(present, text);
    out
}

/// When the section has anything to say, and what.
fn body(section: Section, server: &Server, tools: &[Tool]) -> (Test, Parts) {
    match section {
        Section::All => {
            let mut all = List::new("", "\n\n");
            for (_, section) in Section::NAMED {
                all.add(body(section, server, tools));
            }
            all.finish()
        }
        Section::Header => (Test::ALWAYS, header(server).as_str().into()),
        Section::Trigger => trigger(server, tools),
        Section::Tools => inventory(server, tools),
        Section::Resources => {
            let mut rows = List::new("## Resources\n\n| URI Pattern | Description |\n|---|---|\n", "\n");
            for (uri, description) in &server.resources {
                rows.add((Test::ALWAYS, row(uri, description.clone(), "")));
            }
            rows.finish()
        }
        Section::Workflows => {
            let mut outlines = List::new("## Workflows\n\n", "\n\n");
            server.workflows.iter().for_each(|outline| outlines.add(outline.clone()));
            outlines.finish()
        }
        Section::Safety => safety(tools),
    }
}

/// Items that may each be absent, with a separator only between those that are there.
struct List {
    present: Test,
    text: Parts,
    separator: &'static str,
}

impl List {
    fn new(head: &str, separator: &'static str) -> Self {
        Self { present: Test::NEVER, text: head.into(), separator }
    }

    fn add(&mut self, (present, text): (Test, Parts)) {
        let mut item = Parts::default();
        item.when(self.present.clone(), self.separator.into()).append(text);
        self.text.when(present.clone(), item);
        self.present = std::mem::take(&mut self.present).or(present);
    }

    fn finish(self) -> (Test, Parts) {
        (self.present, self.text)
    }
}

fn header(server: &Server) -> String {
    let title = format!("# {} {}", server.name, server.version);
    match server.description.trim() {
        "" => title.trim_end().to_owned(),
        description => format!("{}\n\n{description}", title.trim_end()),
    }
}

fn trigger(server: &Server, tools: &[Tool]) -> (Test, Parts) {
    let Some(trigger) = &server.trigger else { return (Test::NEVER, Parts::default()) };
    let (tool, param, example) = (&trigger.tool, &trigger.param, &trigger.example);
    let (pattern, prefixed) = (server.trigger_pattern(tool), server.prefixed(tool));
    let mut text = format!(
        "## Trigger\n\n\
         Call `{tool}` on seeing `{pattern}`, in any of these forms:\n\
         - {pattern} {example}\n\
         - {pattern} `code`\n\
         - {pattern} followed by a code fence\n\
         - {prefixed}({param}='...')\n\n\
         The tool is named `{prefixed}`, after the pattern `mcp__<server>__<tool>`.\n\
         {PASS_THROUGH}"
    );
    for (index, call) in trigger.discovery.iter().enumerate() {
        text += if index == 0 { "\nTo see what there is to call: " } else { ", " };
        text += &format!("`{call}`");
    }
    let named = tools.iter().filter(|candidate| candidate.name == *tool);
    (named.fold(Test::NEVER, |any, tool| any.or(tool.cfg.clone())), text.as_str().into())
}

fn inventory(server: &Server, tools: &[Tool]) -> (Test, Parts) {
    let mut places = BTreeMap::<&str, Vec<usize>>::new();
    for (index, tool) in tools.iter().enumerate() {
        places.entry(&tool.name).or_default().push(index);
    }
    let mut placed = vec![false; tools.len()];
    let mut groups = List::new("## Tools\n\n", if server.lists_names_only { "\n" } else { "\n\n" });
    for (title, names) in &server.categories {
        let members = names.iter().filter_map(|name| places.get(name.as_str())).flatten();
        let mut members = members.map(|&index| {
            placed[index] = true;
            &tools[index]
        });
        groups.add(category(server, Some(title), &mut members));
    }
    let mut rest = tools.iter().zip(placed).filter(|(_, placed)| !placed).map(|(tool, _)| tool);
    groups.add(category(server, (!server.categories.is_empty()).then_some("Other"), &mut rest));
    groups.finish()
}

fn category(server: &Server, title: Option<&str>, tools: &mut dyn Iterator<Item = &Tool>) -> (Test, Parts) {
    let title = title.map(cell);
    let mut list = if server.lists_names_only {
        List::new(&title.map(|title| format!("- {title}: ")).unwrap_or_default(), ", ")
    } else {
        let heading = title.map(|title| format!("### {title}\n\n")).unwrap_or_default();
        List::new(&(heading + "| Tool | Description | Read-only |\n|---|---|---|\n"), "\n")
    };
    for tool in tools {
        let text = if server.lists_names_only {
            format!("`{}`", tool.name).as_str().into()
        } else {
            row(&tool.name, tool.summary(), if tool.is_read_only() { " yes |" } else { " no |" })
        };
        list.add((tool.cfg.clone(), text));
    }
    list.finish()
}

fn row(name: &str, description: Parts, rest: &str) -> Parts {
    let mut row = Parts::from(format!("| `{}` | ", cell(name)).as_str());
    row.push(Part::Cell(description)).text(" |").text(rest);
    row
}

fn safety(tools: &[Tool]) -> (Test, Parts) {
    let mut writers = List::new("## Safety\n\nThese tools can change things: ", ", ");
    let mut hinted = Test::NEVER;
    for tool in tools {
        if tool.has_hints || tool.wording.read_only.is_some() {
            hinted = hinted.or(tool.cfg.clone());
        }
        if tool.is_read_only() {
            continue;
        }
        let preview = ["dry_run", "dryRun", "simulate"].into_iter().find(|name| tool.param(name).is_some());
        let remarks = match (tool.destructive == Some(true), preview) {
            (true, Some(param)) => format!(" (destructive; preview with `{param}`)"),
            (false, Some(param)) => format!(" (preview with `{param}`)"),
            (true, None) => " (destructive)".to_owned(),
            (false, None) => String::new(),
        };
        writers.add((tool.cfg.clone(), format!("`{}`{remarks}", tool.name).as_str().into()));
    }
    let (present, mut text) = writers.finish();
    text.text(".\nAsk the user to confirm before you call one. The client, not the server, enforces this.");
    (present.and(hinted), text)
}
