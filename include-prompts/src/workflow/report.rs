//! What became of each step.

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value as Json, json};

use super::inputs::Output;
use crate::server::Revision;

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Done,
    Failed,
    Cancelled,
    DryRun,
    Unconfirmed,
}

pub enum Status {
    NotRun,
    Skipped,
    /// With the parameters or the URI.
    Planned(Json),
    Done(Output),
    Failed(String),
    Cancelled,
    /// A note, which only the model can follow.
    Left(String),
}

pub struct Record {
    pub number: String,
    /// The tool, `read`, or `note`.
    pub what: String,
    pub status: Status,
    /// The tool that was to undo it, and its error if it failed.
    pub undo: Option<(String, Option<String>)>,
}

pub fn result(name: &str, ending: Ending, records: &[Record], revision: Revision) -> CallToolResult {
    let (word, sentence) = match ending {
        Ending::Done => ("done", "is done"),
        Ending::Failed => ("failed", "failed"),
        Ending::Cancelled => ("cancelled", "was cancelled"),
        Ending::DryRun => ("dry_run", "would do this; nothing was called"),
        Ending::Unconfirmed => {
            ("unconfirmed", "called nothing: ask the user about these steps, then call it again with `confirm: true`")
        }
    };
    let (mut summary, mut results, mut steps) = (format!("Workflow `{name}` {sentence}."), Vec::new(), Vec::new());
    for Record { number, what, status, undo } in records {
        let (status, detail) = match status {
            Status::NotRun => ("not run", None),
            Status::Skipped => ("skipped", None),
            Status::Cancelled => ("cancelled", None),
            Status::Planned(parameters) => ("planned", Some(("arguments", parameters.clone()))),
            Status::Failed(error) => ("failed", Some(("error", error.as_str().into()))),
            Status::Left(note) => ("left to you", Some(("note", note.as_str().into()))),
            Status::Done(output) => {
                // Each in a block of its own, so that no result can pass for a line of the summary.
                results.push(ContentBlock::text(format!("Result of step {number}:\n{}", output.text)));
                ("done", Some(("result", output.text.as_str().into())))
            }
        };
        summary += &format!("\n{number}. {what}: {status}");
        let mut step = json!({ "step": number, "action": what, "status": status.replace(' ', "_") });
        if let Some((key, value)) = detail {
            summary += &if key == "result" { String::new() } else { format!(": {value}") };
            step[key] = value;
        }
        match undo {
            Some((tool, None)) => {
                summary += &format!(", then undone by {tool}");
                step["undo"] = json!({ "action": tool, "status": "done" });
            }
            Some((tool, Some(error))) => {
                summary += &format!(", and its undo by {tool} failed: {}", Json::from(error.as_str()));
                step["undo"] = json!({ "action": tool, "status": "failed", "error": error });
            }
            None => {}
        }
        steps.push(step);
    }
    results.insert(0, ContentBlock::text(summary));
    let mut result = if matches!(ending, Ending::Done | Ending::DryRun) {
        CallToolResult::success(results)
    } else {
        CallToolResult::error(results)
    };
    result.structured_content = revision.since_2025_06.then(|| json!({ "status": word, "steps": steps }));
    result
}
