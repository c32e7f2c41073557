mod prompts {
    include_prompts::include_prompts!(PATH);
}

fn main() {
}
