//! What the test binaries share.

use rmcp::service::RunningService;
use rmcp::{RoleClient, ServerHandler, ServiceExt};
use tokio::io::DuplexStream;

/// Serves one connection in the background, and gives the client's end of it.
pub fn serve(server: impl ServerHandler) -> DuplexStream {
    let (client_end, server_end) = tokio::io::duplex(1 << 16);
    tokio::spawn(async move {
        if let Ok(running) = server.serve(server_end).await {
            running.waiting().await.expect("the server does not panic");
        }
    });
    client_end
}

/// A real client, connected to `server` in memory.
pub async fn connect(server: impl ServerHandler) -> RunningService<RoleClient, ()> {
    ().serve(serve(server)).await.expect("the handshake succeeds")
}
