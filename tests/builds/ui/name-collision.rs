mod prompts {
    include_prompts::include_prompts!("name-collision.yaml");
}

fn main() {
    let _ = prompts::greet(prompts::GreetArgs { name: "Ada" });
    let _ = (prompts::INSTRUCTIONS, prompts::CATALOG);
}
