//! The wrapper and the run time, seen by real clients.

mod fixture;
mod forwarding;
mod hostile;
mod messages;
mod overrides;
mod raw;
mod reloads;
mod serving;
mod watch;
mod workflows;

mod prompts {
    include_prompts::include_prompts!("wire/prompts.yaml");
}
