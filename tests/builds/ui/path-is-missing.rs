mod prompts {
    include_prompts::include_prompts!("gone.yaml");
}

fn main() {
    let _ = prompts::greet(prompts::GreetArgs { name: "Ada" });
    let _ = (prompts::INSTRUCTIONS, prompts::CATALOG);
}
