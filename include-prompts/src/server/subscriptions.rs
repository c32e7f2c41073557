//! The ways in which a client asks to hear of changes.

use rmcp::model::SubscriptionFilter;
use rmcp::service::SubscriptionContext;
use rmcp::{ErrorData, Peer, RoleServer};

use super::Wrapper;
use super::inner::{Boxed, Inner};

/// Behind a vtable, so that a server that loads no override links none of it.
pub trait Notifier: Send + Sync {
    #[cfg(feature = "overrides")]
    fn announce(&self, old: &crate::edition::Edition, new: &crate::edition::Edition);

    /// For clients that connect with `initialize`. The task ends with the connection.
    fn keep_informed(&self, wrapper: &Wrapper, peer: Peer<RoleServer>);

    /// For clients of 2026-07-28 on, beside the inner server's own notifications.
    fn listen<'a>(
        &self,
        wrapper: &Wrapper,
        inner: &'a dyn Inner,
        context: SubscriptionContext,
    ) -> Boxed<'a, Result<(), ErrorData>>;
}

impl Wrapper {
    fn notifier(&self) -> Option<&dyn Notifier> {
        #[cfg(feature = "overrides")]
        return self.prompts.reloadable().map(|overrides| &*overrides.changes);
        #[cfg(not(feature = "overrides"))]
        None
    }

    pub fn can_change(&self) -> bool {
        self.notifier().is_some()
    }

    pub fn keep_informed(&self, peer: &Peer<RoleServer>) {
        if let Some(notifier) = self.notifier() {
            notifier.keep_informed(self, peer.clone());
        }
    }

    pub async fn listen(&self, inner: &dyn Inner, context: SubscriptionContext) -> Result<(), ErrorData> {
        match self.notifier() {
            Some(notifier) => notifier.listen(self, inner, context).await,
            None => inner.subscription(context).await,
        }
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
