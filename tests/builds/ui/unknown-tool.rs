#[path = "shared/notes.rs"]
mod notes;

mod prompts {
    include_prompts::include_prompts!("unknown-tool.yaml");
}

fn main() {
    let _ = prompts::greet(prompts::GreetArgs { name: "Ada" });
    let _ = (prompts::INSTRUCTIONS, prompts::CATALOG);
}
