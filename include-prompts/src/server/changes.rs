//! Tells clients when a reload has changed the prompts or the tools.

use std::time::Duration;

use rmcp::model::SubscriptionFilter;
use rmcp::service::SubscriptionSink;
use rmcp::{Peer, RoleServer};
use tokio::sync::watch;

use super::Wrapper;

/// How often a connection's task looks whether it has closed, in case its server lives on in an `Arc`.
const CLOSED_POLL: Duration = Duration::from_secs(1);

/// How many times each list has changed.
#[derive(Clone, Copy, Default)]
pub struct Versions {
    prompts: u64,
    tools: u64,
    workflow_tools: u64,
}

/// Each connection reads this at its own pace, so a slow client delays neither a reload nor another.
#[cfg(feature = "overrides")]
#[derive(Default)]
pub struct Changes(watch::Sender<Versions>);

#[cfg(feature = "overrides")]
impl Changes {
    pub fn announce(&self, old: &crate::edition::Edition, new: &crate::edition::Edition) {
        use prompts_core::model::pack::{Pack, Writer};
        use prompts_core::model::{Part, Template};

        let [old, new] = [old, new].map(|edition| {
            let [mut prompts, mut tools, mut workflow_tools] = <[Writer; 3]>::default();
            let has_section = |template: &Template| {
                template.body_texts().iter().any(|text| text.mentions(&mut |part| matches!(part, Part::Section(_))))
            };
            for (template, _) in edition.prompts() {
                template.pack(&mut prompts);
                if has_section(template) {
                    let scene = prompts_core::render::Scene::new(&edition.server, &edition.server.tools);
                    template.body_texts().into_iter().for_each(|text| scene.text(text).pack(&mut prompts));
                }
            }
            edition.server.tools.iter().for_each(|tool| tool.wording.pack(&mut tools));
            for template in edition.workflow_tools() {
                template.listed_texts().for_each(|text| text.pack(&mut workflow_tools));
                template.icons.pack(&mut workflow_tools);
                template.arguments.pack(&mut workflow_tools);
                template.workflow.pack(&mut workflow_tools);
            }
            [prompts, tools, workflow_tools]
        });
        self.0.send_modify(|versions| {
            versions.prompts += u64::from(old[0] != new[0]);
            versions.tools += u64::from(old[1] != new[1]);
            versions.workflow_tools += u64::from(old[2] != new[2]);
        });
    }
}

/// One client's view of the changes.
pub struct Listener {
    versions: watch::Receiver<Versions>,
    seen: Versions,
    has_workflow_tools: bool,
}

impl Listener {
    /// Waits for a reload, and tells whether the prompts and the tools changed.
    async fn next(&mut self) -> Option<(bool, bool)> {
        self.versions.changed().await.ok()?;
        let now = *self.versions.borrow_and_update();
        let seen = std::mem::replace(&mut self.seen, now);
        Some((
            now.prompts != seen.prompts,
            now.tools != seen.tools || (self.has_workflow_tools && now.workflow_tools != seen.workflow_tools),
        ))
    }

    /// For clients of 2026-07-28 on. The sink drops what the client did not ask for.
    pub async fn tell_subscriber(mut self, sink: SubscriptionSink) {
        while let Some((prompts, tools)) = self.next().await {
            if prompts {
                let _ = sink.notify_prompt_list_changed().await;
            }
            if tools {
                let _ = sink.notify_tool_list_changed().await;
            }
        }
    }

    async fn tell_peer(mut self, peer: &Peer<RoleServer>) {
        while let Some((prompts, tools)) = self.next().await {
            if (prompts && peer.notify_prompt_list_changed().await.is_err())
                || (tools && peer.notify_tool_list_changed().await.is_err())
            {
                return;
            }
        }
    }
}

impl Wrapper {
    pub fn can_change(&self) -> bool {
        self.versions().is_some()
    }

    fn versions(&self) -> Option<&watch::Sender<Versions>> {
        #[cfg(feature = "overrides")]
        return self.prompts.reloadable().map(|overrides| &overrides.changes.0);
        #[cfg(not(feature = "overrides"))]
        None
    }

    pub fn listener(&self) -> Option<Listener> {
        let mut versions = self.versions()?.subscribe();
        let seen = *versions.borrow_and_update();
        Some(Listener { versions, seen, has_workflow_tools: self.prompts.workflows.is_some() })
    }

    /// For clients that connect with `initialize`. The task ends with the connection.
    pub fn keep_informed(&self, peer: Peer<RoleServer>) {
        let (Some(listener), mut alive) = (self.listener(), self.alive.subscribe()) else { return };
        tokio::spawn(async move {
            let closed = async {
                while !peer.is_transport_closed() && tokio::time::timeout(CLOSED_POLL, alive.changed()).await.is_err() {
                }
            };
            tokio::select! {
                () = listener.tell_peer(&peer) => {}
                () = closed => {}
            }
        });
    }

    /// The inner server's filter, widened by the lists that a reload can change.
    pub fn subscription_filter(&self, inner: Option<SubscriptionFilter>) -> Option<SubscriptionFilter> {
        if !self.can_change() {
            return inner;
        }
        let mut filter = inner.unwrap_or_default();
        (filter.prompts_list_changed, filter.tools_list_changed) = (Some(true), Some(true));
        Some(filter)
    }
}
