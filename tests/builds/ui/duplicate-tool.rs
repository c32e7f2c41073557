struct Twins;

#[rmcp::tool_router]
impl Twins {
    /// Lists the notes.
    #[rmcp::tool]
    fn list(&self) {}

    /// Lists the tags.
    #[rmcp::tool(name = "list")]
    fn tags(&self) {}
}

mod prompts {
    include_prompts::include_prompts!("duplicate-tool.yaml");
}

fn main() {
    let _ = prompts::greet(prompts::GreetArgs { name: "Ada" });
    let _ = (prompts::INSTRUCTIONS, prompts::CATALOG);
}
