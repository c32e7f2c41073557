//! A workflow's entry in `tools/list`.

use prompts_core::model::{Action, Input, JsonType, Kind, Slot, Template, Test, Tool, Workflow};
use prompts_core::render::{Scene, Value};
use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde_json::{Value as Json, json};

use super::{chosen, inputs};
use crate::server::{Revision, icons};

pub fn tool(template: &Template, workflow: &Workflow, scene: &Scene<'_>, revision: Revision) -> model::Tool {
    let mut tools = Vec::<&Tool>::new();
    for tool in workflow.leaves().flat_map(|step| step.calls()).filter_map(|call| chosen(call, scene)) {
        if !tools.iter().any(|known| known.name == tool.name) {
            tools.push(tool);
        }
    }
    let mut description =
        template.description.as_ref().map(|text| scene.text(text)).unwrap_or_default().trim_end().to_owned();
    let names: Vec<_> = tools.iter().map(|tool| tool.name.as_str()).collect();
    let mut acts = Vec::from_iter((!names.is_empty()).then(|| format!("call `{}`", names.join("`, `"))));
    acts.extend(
        workflow.leaves().any(|step| matches!(step.action, Action::Read(_))).then(|| "read resources".to_owned()),
    );
    if !acts.is_empty() {
        description += if description.is_empty() { "" } else { "\n\n" };
        description += &format!("The server runs the steps in one request. It may {}.", acts.join(" and "));
    }

    let mut tool = model::Tool::new(template.name.clone(), description, schema(template, workflow, scene));
    // MCP takes a tool that writes for destructive unless it says otherwise.
    let is_destructive = tools.iter().any(|tool| !tool.is_read_only() && tool.destructive != Some(false));
    let hints =
        ToolAnnotations::new().read_only(tools.iter().all(|tool| tool.is_read_only())).destructive(is_destructive);
    tool.annotations = revision.since_2025_03.then_some(hints);
    tool.title = template.title.as_ref().filter(|_| revision.since_2025_06).map(|text| scene.text(text));
    tool.icons = icons(template, revision);
    tool
}

fn schema(template: &Template, workflow: &Workflow, scene: &Scene<'_>) -> JsonObject {
    let (mut properties, mut required) = (JsonObject::new(), Vec::new());
    for argument in &template.arguments {
        let mut property = json!({ "type": JsonType::from(argument.kind).name() });
        let optional = [
            ("items", (argument.kind == Kind::List).then(|| json!({ "type": "string" }))),
            ("enum", (!argument.values.is_empty()).then(|| argument.values.clone().into())),
            ("description", argument.description.as_ref().map(|text| scene.text(text).into())),
            ("default", argument.default.as_ref().and_then(|default| inputs::json(default.into()))),
        ];
        optional
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?)))
            .for_each(|(key, value)| property[key] = value);
        properties.insert(argument.name.clone(), property);
        required.extend(argument.required.then(|| argument.name.clone()));
    }

    // A question may name an argument, which has no value yet.
    let names: Vec<_> = template.arguments.iter().map(|argument| format!("<{}>", argument.name)).collect();
    let values: Vec<_> = names.iter().map(|name| Value::Text(name)).collect();
    let scene = Scene { arguments: &template.arguments, values: &values, results: Some(&inputs::Unknown), ..*scene };
    for (group, step) in workflow.steps.iter().flat_map(|group| group.leaves().iter().map(move |step| (group, step))) {
        for (_, input) in step.call().into_iter().flat_map(|call| &call.with) {
            let Input::Ask { key, question, json_type, values } = input else { continue };
            let mut property = json!({ "description": scene.text(question) });
            if let Some(json_type) = json_type {
                property["type"] = json_type.name().into();
            }
            if *json_type == Some(JsonType::Array) {
                property["items"] = json!({});
            }
            if !values.is_empty() {
                property["enum"] = values.clone().into();
            }
            properties.insert(key.clone(), property);
            required.extend((is_needed(&group.when, &scene) && is_needed(&step.when, &scene)).then(|| key.clone()));
        }
    }
    let flag = |description: &str| json!({ "type": "boolean", "description": description });
    properties.insert("dry_run".to_owned(), flag("List the calls, and make none of them."));
    if workflow.wants_confirmation() {
        properties
            .insert("confirm".to_owned(), flag("Must be true for anything to run. Set it once the user has agreed."));
    }
    [("type", Json::from("object")), ("properties", properties.into()), ("required", required.into())]
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

/// Whether a step's answers are needed whatever the arguments. They are given before any result is known.
fn is_needed(when: &Test, scene: &Scene<'_>) -> bool {
    when.uses_result()
        || (!when.mentions(&mut |test| matches!(test.slot(), Some(Slot::Argument(_)))) && scene.holds(when))
}
