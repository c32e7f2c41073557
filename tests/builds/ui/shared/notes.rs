use rmcp::{handler::server::wrapper::Parameters, schemars, tool, tool_router};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Read {
    id: String,
}

pub struct Notes;

#[tool_router]
impl Notes {
    /// Reads a note.
    #[tool]
    fn note_read(&self, Parameters(read): Parameters<Read>) -> String {
        read.id
    }
}

#[cfg(any(target_os = "none", test))]
#[tool_router(router = admin_router)]
impl Notes {
    /// Deletes every note.
    #[tool]
    fn purge(&self) {}
}
