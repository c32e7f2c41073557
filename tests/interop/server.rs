//! The server for the official conformance suite. All of its wording comes from YAML.

use include_prompts::PromptsExt;
use rmcp::{ServerHandler, tool, tool_handler, tool_router};

mod prompts {
    include_prompts::include_prompts!("interop/prompts.yaml");
}

#[derive(Clone)]
struct Conformance;

#[tool_router]
impl Conformance {
    #[tool]
    fn greet(&self) -> String {
        prompts::test_simple_prompt().to_owned()
    }
}

#[tool_handler]
impl ServerHandler for Conformance {}

#[tokio::main]
async fn main() {
    prompts_tests::serve_process(Conformance.with_prompts(prompts::CATALOG)).await;
}
