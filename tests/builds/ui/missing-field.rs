mod prompts {
    include_prompts::include_prompts!("misuse.yaml");
}

fn main() {
    let _ = prompts::review(prompts::ReviewArgs { code: "", language: prompts::ReviewLanguage::Rust });
}
