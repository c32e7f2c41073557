mod prompts {
    include_prompts::include_prompts!("misuse.yaml");
}

fn main() {
    let _ = prompts::review(prompts::ReviewArgs { cod: "", language: prompts::ReviewLanguage::Rust, limit: None });
}
