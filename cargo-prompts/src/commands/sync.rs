//! `sync`: saves the tool list of a running server. No other command starts one.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::Duration;

use reqwest::header::{HeaderName, HeaderValue};
use rmcp::ClientServiceExt;
use rmcp::model::{ProtocolVersion, Tool};
use rmcp::service::ClientLifecycleMode;
use rmcp::transport::streamable_http_client::{StreamableHttpClientTransportConfig, StreamableHttpError};
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use serde_json::json;

use crate::options::SyncOptions;
use crate::stand_in::Client;
use crate::{Result, output};

type Attempt<T> = std::result::Result<T, Box<dyn Error>>;

pub async fn run(options: &SyncOptions) -> Result {
    let out = options.out.display();
    let server = match &options.url {
        Some(url) => format!("{}{}", url.origin().ascii_serialization(), url.path()),
        None => options.command[0].display().to_string(),
    };
    let failed = |cause| format!("cannot list the tools of `{server}`: {cause}\n`{out}` stays as it was");
    let seconds = options.timeout;
    let mut tools = tokio::time::timeout(Duration::from_secs(seconds.into()), list(options))
        .await
        .map_err(|_| {
            failed(format!("no whole list within {seconds} s; check that it is an MCP server, or raise `--timeout`"))
        })?
        .map_err(|error| failed(causes(&*error)))?;

    tools.sort_by(|a, b| a.name.cmp(&b.name));
    replace(&options.out, &format!("{:#}\n", json!({ "tools": tools })))
        .map_err(|error| format!("cannot write `{out}`: {error}"))?;
    output::note(&format!("Saved {} to {out}", output::counted(tools.len(), "tool")));
    Ok(())
}

async fn list(options: &SyncOptions) -> Attempt<Vec<Tool>> {
    // Older servers hang up on `server/discover`, so `initialize` is tried first.
    let discover = ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] };
    let client = match connect(options, ClientLifecycleMode::Initialize).await {
        Ok(client) => client,
        Err(first) => connect(options, discover).await.map_err(|_| first)?,
    };
    let tools = client.list_all_tools().await?;
    // The list is whole, however the server takes its leave.
    let _ = client.cancel().await;
    Ok(tools)
}

async fn connect(options: &SyncOptions, mode: ClientLifecycleMode) -> Attempt<Client> {
    let Some(url) = &options.url else {
        let mut command = tokio::process::Command::new(&options.command[0]);
        command.args(&options.command[1..]).kill_on_drop(true);
        let child = TokioChildProcess::new(command).map_err(|error| format!("it does not start: {error}"))?;
        let silent = |error| format!("it ended the handshake, so it may be no MCP server on stdio ({error})");
        return Ok(().serve_with_lifecycle(child, mode).await.map_err(silent)?);
    };
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
    for (name, value) in &options.headers {
        config.custom_headers.insert(HeaderName::try_from(name.trim())?, HeaderValue::try_from(value.trim())?);
    }
    // A redirect would carry the headers to another host.
    let mut http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
    if url.scheme() == "http" {
        // Plain HTTP must work on a machine without certificates.
        http = http.tls_certs_only([]);
    }
    let transport = StreamableHttpClientTransport::with_client(http.build()?, config);
    match ().serve_with_lifecycle(transport, mode).await {
        Err(rmcp::service::ClientInitializeError::TransportError { error, .. }) => Err(with_its_causes(error.error)),
        other => Ok(other?),
    }
}

/// rmcp's wrapper hides what led to an HTTP error, such as a refused connection or certificate.
fn with_its_causes(error: Box<dyn Error + Send + Sync>) -> Box<dyn Error> {
    match error.downcast::<StreamableHttpError<reqwest::Error>>().map(|error| *error) {
        Ok(StreamableHttpError::Client(error)) => error.without_url().into(),
        Ok(other) => other.into(),
        Err(other) => other,
    }
}

/// The error and what led to it, each said once.
fn causes(error: &dyn Error) -> String {
    let chain = std::iter::successors(error.source(), |&error| error.source()).map(ToString::to_string);
    chain.fold(error.to_string(), |text, cause| if text.contains(&cause) { text } else { format!("{text}: {cause}") })
}

/// A list that has not changed is left alone, so that nothing is rebuilt.
fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    if path.is_file() && fs::read(path)? == text.as_bytes() {
        return Ok(());
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path.exists() && !path.is_file() {
        return Err(std::io::Error::other("it is not a regular file"));
    }
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    fs::write(&draft, text).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
