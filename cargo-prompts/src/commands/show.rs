//! `show`: what the model receives.

use clap::builder::styling::{AnsiColor, Style};
use prompts_core::render::budget;
use prompts_core::resolve::GAP;
use rmcp::model::{Prompt, Tool};
use serde_json::{Value, json};

use crate::options::{Common, Format};
use crate::project::{self, Project};
use crate::{Result, output, stand_in};

const BAR: usize = 20;

struct Served {
    instructions: Option<String>,
    tools: Vec<Tool>,
    prompts: Vec<Prompt>,
}

pub async fn run(options: &Common, with_workflow_tools: bool) -> Result {
    let mut projects = Project::each(options, project::request(options)?)?;
    if options.format == Format::Json {
        projects = vec![Project::only(projects)?];
    }
    for project in &projects {
        project.refuse_errors(options.format)?;
        let client = stand_in::connect(project, with_workflow_tools).await?;
        let cannot = |error| format!("cannot list what is served: {error}");
        let served = Served {
            instructions: client.peer_info().and_then(|info| info.instructions.clone()).filter(|text| !text.is_empty()),
            tools: client.list_all_tools().await.map_err(cannot)?,
            prompts: client.list_all_prompts().await.map_err(cannot)?,
        };
        if options.format == Format::Json {
            output::print_json(&as_json(project, &served))?;
        } else {
            output::print(
                &Page { text: String::new(), has_colour: output::takes_colour(&std::io::stdout()) }
                    .of(project, &served),
            )?;
        }
    }
    Ok(())
}

/// In the order of the source, where that is known.
fn params<'a>(project: &Project, tool: &'a Tool) -> Vec<(&'a String, &'a Value)> {
    let properties = tool.input_schema.get("properties").and_then(Value::as_object);
    let mut params: Vec<_> = properties.into_iter().flatten().collect();
    let scanned = project.scene().tool(&tool.name).map_or(&[][..], |scanned| &scanned.params);
    params.sort_by_key(|(name, _)| (scanned.iter().position(|param| param.name == **name), *name));
    params
}

fn is_read_only(tool: &Tool) -> bool {
    tool.annotations.as_ref().is_some_and(|hints| hints.read_only_hint == Some(true))
}

fn as_json(project: &Project, served: &Served) -> Value {
    let tools = served.tools.iter().map(|tool| {
        let params: Vec<_> = params(project, tool).into_iter().map(|(name, _)| name).collect();
        json!({ "name": tool.name, "description": tool.description, "readOnly": is_read_only(tool), "params": params })
    });
    json!({ "instructions": served.instructions, "tools": tools.collect::<Vec<_>>(), "prompts": served.prompts })
}

struct Page {
    text: String,
    has_colour: bool,
}

impl Page {
    fn of(mut self, project: &Project, served: &Served) -> String {
        let (bold, budgets) = (Style::new().bold(), project.compilation.spec.budgets);
        let name = project.request.types.first().unwrap_or(&project.compilation.model.server.name);
        let counts = [(served.tools.len(), "tool"), (served.prompts.len(), "prompt")];
        let [tools, prompts] = counts.map(|(count, noun)| output::counted(count, noun));
        self.write(bold, &format!("{name}: {tools}, {prompts}\n\ninstructions"));
        if project.has_hidden_instructions() {
            self.write(Style::new(), &format!(" (each {GAP} is made at run time)"));
        }
        self.budgeted(served.instructions.as_deref().ok_or("(none)"), budgets.instructions);

        for tool in &served.tools {
            self.write(bold, &format!("\ntool {}", tool.name));
            self.write(Style::new(), if is_read_only(tool) { " (read-only)" } else { "" });
            self.budgeted(tool.description.as_deref().ok_or("(made at run time)"), budgets.description);
            for (name, schema) in params(project, tool) {
                self.item(name, schema["description"].as_str());
            }
        }
        for prompt in &served.prompts {
            self.write(bold, &format!("\nprompt {}\n", prompt.name));
            self.indented(Style::new(), prompt.description.as_deref().unwrap_or_default());
            for argument in prompt.arguments.iter().flatten() {
                let mark = if argument.required == Some(true) { "" } else { " (optional)" };
                self.item(&format!("{}{mark}", argument.name), argument.description.as_deref());
            }
        }
        self.text + "\n"
    }

    /// A control character in the text is shown, and never sent to the terminal.
    fn write(&mut self, style: Style, text: &str) {
        let style = if self.has_colour { style } else { Style::new() };
        let shown =
            |c: char| if c.is_control() && !"\n\t".contains(c) { c.escape_default().to_string() } else { c.into() };
        self.text += &format!("{style}{}{style:#}", text.chars().map(shown).collect::<String>());
    }

    fn indented(&mut self, style: Style, text: &str) {
        for line in text.lines() {
            self.write(style, format!("    {line}").trim_end());
            self.text.push('\n');
        }
    }

    fn item(&mut self, name: &str, description: Option<&str>) {
        let line = description.map_or_else(|| format!("- {name}"), |text| format!("- {name}: {text}"));
        self.indented(Style::new().dimmed(), &line);
    }

    /// Ends a heading with a bar, and writes the text with the place where a client would cut it.
    fn budgeted(&mut self, text: std::result::Result<&str, &str>, limit: usize) {
        let text = match text {
            Ok(text) => text,
            Err(reason) => return self.write(Style::new().dimmed(), &format!("  {reason}\n")),
        };
        let (used, red) = (budget::units(text), AnsiColor::Red.on_default());
        let filled = (used * BAR).div_ceil(limit.max(1)).min(BAR);
        let style = match filled {
            _ if used > limit => red,
            ..=18 => AnsiColor::Green.on_default(),
            _ => AnsiColor::Yellow.on_default(),
        };
        self.write(style, &format!("  {}{} {used}/{limit}\n", "█".repeat(filled), "░".repeat(BAR - filled)));
        let (kept, lost) = text.split_at(budget::overrun("", text, limit).map_or(text.len(), |overrun| overrun.cut));
        self.indented(Style::new(), kept);
        if !lost.is_empty() {
            self.indented(red, &format!("---- a client cuts here ----\n{lost}"));
        }
    }
}
