//! A server made from the scan. The real wrapper serves it to a real client, so what `show` and
//! `render` print is what goes over the wire.

use include_prompts::__private::{Cache, catalog};
use include_prompts::{Prompts, PromptsExt};
use prompts_build::__private::tables;
use prompts_core::model;
use rmcp::model::{
    JsonObject, ListPromptsResult, ListToolsResult, PaginatedRequestParams, Prompt, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, ResourceContents, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::{RequestContext, RunningService};
use rmcp::{ErrorData, RoleClient, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;

use crate::Result;
use crate::project::Project;

pub type Client = RunningService<RoleClient, ()>;

struct StandIn {
    instructions: Option<String>,
    tools: Vec<Tool>,
    prompts: Vec<Prompt>,
}

pub async fn connect(project: &Project, with_workflow_tools: bool) -> Result<Client> {
    let (scene, package) = (project.scene(), &project.compilation.package);
    let mut tools: Vec<_> = scene.tools.iter().filter(|tool| scene.holds(&tool.cfg)).map(as_routed).collect();
    tools.sort_by(|a, b| a.name.cmp(&b.name));
    let server = StandIn {
        instructions: package.instructions.as_ref().map(|text| text.value.clone()),
        tools,
        prompts: package.prompts.iter().map(|name| Prompt::new(&name.value, None::<String>, None)).collect(),
    };

    let cache = Box::leak(Box::new(Cache::new()));
    let (written, instructions) = (tables(&project.compilation), scene.text(&scene.server.instructions).leak());
    let catalog = catalog(0, cache, instructions, project.flags, written.text.leak(), written.rows.leak());
    // The project has the override's diagnostics already.
    let mut prompts = Prompts::new(catalog).on_diagnostic(|_| {});
    if let Some(path) = &project.override_file {
        prompts = prompts.with_overrides(path).without_reload();
    }
    if with_workflow_tools {
        prompts = prompts.with_workflow_tools();
    }

    let (client_end, server_end) = tokio::io::duplex(1 << 20);
    let server = server.with_prompts(prompts);
    tokio::spawn(async move { server.serve(server_end).await.ok()?.waiting().await.ok() });
    Ok(().serve(client_end).await.map_err(|error| format!("cannot serve the prompts: {error}"))?)
}

/// The tool as rmcp's router would list it.
fn as_routed(found: &model::Tool) -> Tool {
    let properties: JsonObject = found.params.iter().map(|param| (param.name.clone(), json!({}))).collect();
    let schema = rmcp::model::object(json!({ "type": "object", "properties": properties }));
    let mut tool = Tool::new(found.name.clone(), "", schema);
    tool.description = found.description.clone().map(Into::into);
    tool.annotations = found.has_hints.then(|| {
        // The scan keeps two hints; a third says that there were some.
        let mut hints = ToolAnnotations::new().idempotent(false);
        (hints.read_only_hint, hints.destructive_hint) = (found.read_only, found.destructive);
        hints
    });
    tool
}

type Answer<T> = std::result::Result<T, ErrorData>;
type Context = RequestContext<RoleServer>;

impl ServerHandler for StandIn {
    fn get_info(&self) -> ServerConfig {
        let mut info = ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_prompts().build());
        info.instructions.clone_from(&self.instructions);
        info
    }

    async fn list_tools(&self, _: Option<PaginatedRequestParams>, _: Context) -> Answer<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn list_prompts(&self, _: Option<PaginatedRequestParams>, _: Context) -> Answer<ListPromptsResult> {
        Ok(ListPromptsResult::with_all_items(self.prompts.clone()))
    }

    async fn read_resource(&self, request: ReadResourceRequestParams, _: Context) -> Answer<ReadResourceResponse> {
        let contents = ResourceContents::text("(the running server reads this resource)", request.uri);
        Ok(ReadResourceResult::new(vec![contents]).into())
    }
}
