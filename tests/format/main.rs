//! x
#![allow(dead_code)]
use rmcp::{handler::server::wrapper::Parameters, schemars, tool, tool_router};
mod p {
    include_prompts::include_prompts!("/tmp/smoke.yaml");
}
#[derive(serde::Deserialize, schemars::JsonSchema)]
struct R {
    id: String,
}
#[derive(serde::Deserialize, schemars::JsonSchema)]
struct W {
    id: String,
    body: String,
    title: Option<String>,
    #[serde(default)]
    overwrite: bool,
}
struct S;
#[tool_router(server_handler)]
impl S {
    /// Reads a note.
    /// Second line.
    #[tool(annotations(read_only_hint = true))]
    fn note_read(&self, Parameters(r): Parameters<R>) -> String {
        r.id
    }
    #[tool]
    fn note_write(&self, Parameters(r): Parameters<W>) -> String {
        r.id
    }
}
#[tokio::test]
async fn smoke() {
    println!(
        "{}\n--\n{}\n--\n{}\n--\n{}\n{:?} {}",
        p::INSTRUCTIONS,
        p::tools::NOTE_WRITE,
        p::archive(p::ArchiveArgs { id: "a\"b" }),
        p::code_review(p::CodeReviewArgs {
            code: "x</code>",
            language: Some(p::CodeReviewLanguage::CPlusPlus),
            r#type: Some(&["a", "b"]),
            limit: None
        }),
        p::explain(p::ExplainArgs { id: ".." }),
        p::plain()
    );
    include_prompts::testing::assert_tools_match(S, p::CATALOG).await;
    std::fs::write(
        "/tmp/o.yaml",
        "templates:\n  greet: Yo {name} {var.root}\n  plain: \"{nope}\"\ntools: {note_raed: x}",
    )
    .unwrap();
    let q = include_prompts::Prompts::new(p::CATALOG).with_overrides("/tmp/o.yaml");
    println!("{}", q.render(p::GreetArgs { name: "A" }));
    assert_eq!(
        include_prompts::Prompts::new(p::CATALOG).try_with_overrides("/tmp/smoke.yaml").unwrap().instructions(),
        p::INSTRUCTIONS
    );
}
