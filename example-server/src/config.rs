//! The operator's configuration file.

use std::error::Error;
use std::path::{Path, PathBuf};

use serde::Deserialize;

#[derive(Deserialize)]
struct Config {
    server: Option<Server>,
}

#[derive(Deserialize)]
struct Server {
    instructions_file: Option<PathBuf>,
}

/// The override file that the configuration at `path` names, else the `prompts.yaml` beside it.
///
/// # Errors
///
/// If the configuration cannot be read, or is not YAML of that shape.
pub fn override_path(path: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let bytes = std::fs::read(path)?;
    let config: Option<Config> = serde_yaml::from_str(&encoding_rs::UTF_8.decode(&bytes).0)?;
    let named = config.and_then(|config| config.server?.instructions_file);
    Ok(path.with_file_name("").join(named.unwrap_or_else(|| "prompts.yaml".into())))
}
