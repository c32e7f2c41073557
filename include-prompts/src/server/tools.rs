//! The inner server's tools: following which there are, and giving them their wording.

use std::collections::HashMap;
use std::sync::Arc;

use prompts_core::model::{Param, Test, Tool, Wording};
use prompts_core::render::Scene;
use rmcp::ErrorData;
use rmcp::model::{self, CallToolRequestParams, CallToolResponse, ListToolsResult, PaginatedRequestParams};

use super::inner::{Boxed, Context, Inner, all_tools, or_empty};
use super::{Revision, Wrapper};
use crate::edition::Edition;
use crate::reporter::lock;

/// `compiled`, with what the live tool says of itself in place of what the scan found.
pub fn facts(live: &model::Tool, compiled: Tool) -> Tool {
    let hints = live.annotations.clone().unwrap_or_default();
    let properties = live.input_schema.get("properties").and_then(|properties| properties.as_object());
    let param = |name: &String| Param { name: name.clone(), json_type: None, required: false, values: Vec::new() };
    Tool {
        name: live.name.to_string(),
        cfg: Test::ALWAYS,
        description: live.description.as_deref().map(str::to_owned),
        has_hints: hints
            .read_only_hint
            .or(hints.destructive_hint)
            .or(hints.idempotent_hint)
            .or(hints.open_world_hint)
            .is_some(),
        read_only: hints.read_only_hint,
        destructive: hints.destructive_hint,
        params: properties.into_iter().flat_map(|properties| properties.keys()).map(param).collect(),
        ..compiled
    }
}

impl Wrapper {
    /// The tools that the inner server has now. If it will not say, those of the build.
    pub fn live_tools<'a>(
        &'a self,
        inner: &'a dyn Inner,
        edition: &'a Edition,
        context: &'a Context,
    ) -> Boxed<'a, Vec<Tool>> {
        Box::pin(async move {
            let live: Option<Arc<[_]>> = all_tools(inner, context).await.ok().map(Vec::into);
            if live.is_some() {
                lock(&self.last_tools).clone_from(&live);
            }
            self.follow(edition, live.as_deref())
        })
    }

    /// As [`Self::live_tools`], outside a request: from the last list, else from `get_tool`.
    pub fn last_tools(&self, inner: &dyn Inner, edition: &Edition) -> Vec<Tool> {
        let known = lock(&self.last_tools).clone();
        let live = known.or_else(|| {
            let found: Arc<[_]> = edition.server.tools.iter().filter_map(|tool| inner.tool(&tool.name)).collect();
            // A server that lacks `get_tool` finds none.
            (!found.is_empty()).then(|| lock(&self.last_tools).insert(found).clone())
        });
        self.follow(edition, live.as_deref())
    }

    /// Compiled tools keep their order, so that the text is the `const` when all of them are there.
    fn follow(&self, edition: &Edition, live: Option<&[model::Tool]>) -> Vec<Tool> {
        let compiled = &edition.server.tools;
        let Some(live) = live else { return compiled.clone() };
        let mut unplaced: HashMap<&str, _> = live.iter().map(|tool| (&*tool.name, tool)).collect();
        let mut tools: Vec<_> =
            compiled.iter().filter_map(|tool| Some(facts(unplaced.remove(&*tool.name)?, tool.clone()))).collect();
        tools.extend(live.iter().filter_map(|tool| Some(facts(unplaced.remove(&*tool.name)?, Tool::default()))));
        tools
    }

    pub async fn list_tools(
        &self,
        inner: &dyn Inner,
        page: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let (edition, revision) = (self.prompts.edition(), Revision::of(&context));
        let is_first = page.as_ref().is_none_or(|page| page.cursor.is_none());
        let workflows = self.prompts.workflows.filter(|_| is_first);
        let result = inner.tools_page(page, context.clone()).await;
        let mut result = if workflows.is_some() { or_empty(result) } else { result }?;
        let tools = if is_first && result.next_cursor.is_none() {
            self.follow(&edition, Some(&result.tools))
        } else {
            self.live_tools(inner, &edition, &context).await
        };
        let scene = Scene { tools: &tools, ..self.prompts.scene(&edition) };
        let wordings: HashMap<_, _> = tools.iter().map(|tool| (tool.name.as_str(), tool)).collect();
        for tool in &mut result.tools {
            if let Some(compiled) = wordings.get(&*tool.name) {
                reword(tool, compiled, &scene, revision);
            }
        }
        result
            .tools
            .extend(workflows.map(|workflows| (workflows.list)(&edition, &scene, revision)).unwrap_or_default());
        if self.can_change() {
            result.ttl_ms = Some(0);
        }
        Ok(result)
    }

    pub async fn call_tool(
        &self,
        inner: &dyn Inner,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        if let Some(workflows) = self.prompts.workflows {
            let edition = self.prompts.edition();
            if let Some(template) = edition.workflow_tools().find(|template| template.name == request.name) {
                let tools = self.live_tools(inner, &edition, &context).await;
                let scene = Scene { tools: &tools, ..self.prompts.scene(&edition) };
                if let Some(run) = (workflows.start)(inner, scene, template, &request, &context) {
                    return run.await.map(CallToolResponse::from);
                }
            }
        }
        inner.call(request, context).await
    }

    pub fn get_tool(&self, inner: &dyn Inner, name: &str) -> Option<model::Tool> {
        let edition = self.prompts.edition();
        let scene = self.prompts.scene(&edition);
        let Some(mut tool) = inner.tool(name) else {
            let (workflows, _) =
                self.prompts.workflows.zip(edition.workflow_tools().find(|workflow| workflow.name == name))?;
            let scene = Scene { tools: &self.last_tools(inner, &edition), ..scene };
            return (workflows.list)(&edition, &scene, Revision::latest()).into_iter().find(|tool| tool.name == name);
        };
        if let Some(compiled) = edition.server.tools.iter().find(|tool| tool.name == name) {
            let live =
                compiled.wording.texts().any(|text| text.follows_tools()).then(|| self.last_tools(inner, &edition));
            reword(
                &mut tool,
                compiled,
                &Scene { tools: live.as_deref().unwrap_or(scene.tools), ..scene },
                Revision::latest(),
            );
        }
        Some(tool)
    }
}

fn reword(tool: &mut model::Tool, compiled: &Tool, scene: &Scene<'_>, revision: Revision) {
    let Wording { title, description, appendix, params, read_only, .. } = &compiled.wording;
    if description.is_some() || !appendix.0.is_empty() {
        tool.description = Some(scene.text(&compiled.served_description(tool.description.as_deref())).into());
    }
    if let Some(title) = title.as_ref().map(|title| scene.text(title)) {
        // Before `title` there was only the one in the annotations, which clients still fall back on.
        let has_older = tool.annotations.as_ref().is_some_and(|hints| hints.title.is_some());
        if has_older || (revision.since_2025_03 && !revision.since_2025_06) {
            tool.annotations.get_or_insert_default().title = Some(title.clone());
        }
        tool.title = revision.since_2025_06.then_some(title);
    }
    if read_only.is_some() && (revision.since_2025_03 || tool.annotations.is_some()) {
        tool.annotations.get_or_insert_default().read_only_hint = *read_only;
    }
    for (name, text) in params {
        let properties = Arc::make_mut(&mut tool.input_schema).get_mut("properties");
        let Some(schema) = properties.and_then(|properties| properties.get_mut(name)) else { continue };
        // `true` is the schema of a parameter that takes anything.
        if *schema == true {
            *schema = model::JsonObject::new().into();
        }
        if let Some(schema) = schema.as_object_mut() {
            schema.insert("description".to_owned(), scene.text(text).into());
        }
    }
}
