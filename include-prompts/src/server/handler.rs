//! Every method of `ServerHandler`: patched where text is served, forwarded elsewhere.

use std::borrow::Cow;

use rmcp::model::*;
use rmcp::service::{MaybeSendFuture, NotificationContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::inner::{Boxed, Context, Inner};
use super::{WithPrompts, Wrapper};

/// Hands each method to the one of that name in [`Wrapper`].
macro_rules! patch {
    ($($method:ident($($request:ident: $type:ty),*) -> $output:ty;)*) => {$(
        fn $method(&self, $($request: $type),*) -> impl Future<Output = $output> + MaybeSendFuture + '_ {
            // Unboxed, the future would be compiled into each of rmcp's that holds it.
            fn boxed<'a>(wrapper: &'a Wrapper, inner: &'a dyn Inner, $($request: $type),*) -> Boxed<'a, $output> {
                Box::pin(wrapper.$method(inner, $($request),*))
            }
            boxed(&self.wrapper, &self.inner, $($request),*)
        }
    )*};
}

macro_rules! forward {
    ($($method:ident($($request:ident: $type:ty),*) -> $output:ty;)*) => {$(
        fn $method(&self, $($request: $type),*) -> impl Future<Output = $output> + MaybeSendFuture + '_ {
            self.inner.$method($($request),*)
        }
    )*};
}

type Answer<T> = Result<T, ErrorData>;
type Page = Option<PaginatedRequestParams>;
type Notice = NotificationContext<RoleServer>;

// A method that a later rmcp adds would otherwise get its default, and never reach the server.
#[deny(clippy::missing_trait_methods)]
#[allow(deprecated)]
impl<S: ServerHandler> ServerHandler for WithPrompts<S> {
    fn get_info(&self) -> ServerConfig {
        self.wrapper.info(&self.inner, self.inner.get_info())
    }

    fn negotiate_initialize(&self, request: &InitializeRequestParams) -> Answer<InitializeResult> {
        Ok(self.wrapper.info(&self.inner, self.inner.negotiate_initialize(request)?))
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.wrapper.get_tool(&self.inner, name)
    }

    async fn on_initialized(&self, context: Notice) {
        self.wrapper.keep_informed(&context.peer);
        self.inner.on_initialized(context).await;
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        self.wrapper.subscription_filter(self.inner.accepted_subscription_filter(requested))
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.inner.supported_protocol_versions()
    }

    patch! {
        initialize(request: InitializeRequestParams, context: Context) -> Answer<InitializeResult>;
        discover(context: Context) -> Answer<DiscoverResult>;
        list_prompts(request: Page, context: Context) -> Answer<ListPromptsResult>;
        get_prompt(request: GetPromptRequestParams, context: Context) -> Answer<GetPromptResponse>;
        complete(request: CompleteRequestParams, context: Context) -> Answer<CompleteResult>;
        list_tools(request: Page, context: Context) -> Answer<ListToolsResult>;
        call_tool(request: CallToolRequestParams, context: Context) -> Answer<CallToolResponse>;
        listen(context: SubscriptionContext) -> Answer<()>;
    }

    forward! {
        ping(context: Context) -> Answer<()>;
        set_level(request: SetLevelRequestParams, context: Context) -> Answer<()>;
        list_resources(request: Page, context: Context) -> Answer<ListResourcesResult>;
        list_resource_templates(request: Page, context: Context) -> Answer<ListResourceTemplatesResult>;
        read_resource(request: ReadResourceRequestParams, context: Context) -> Answer<ReadResourceResponse>;
        read_resource_directory(request: ReadResourceDirectoryRequestParams, context: Context) -> Answer<ReadResourceDirectoryResult>;
        subscribe(request: SubscribeRequestParams, context: Context) -> Answer<()>;
        unsubscribe(request: UnsubscribeRequestParams, context: Context) -> Answer<()>;
        get_task(request: GetTaskParams, context: Context) -> Answer<GetTaskResult>;
        update_task(request: UpdateTaskParams, context: Context) -> Answer<()>;
        cancel_task(request: CancelTaskParams, context: Context) -> Answer<()>;
        list_skills(request: Page, context: Context) -> Answer<ListSkillsResult>;
        get_skill(request: GetSkillRequestParams, context: Context) -> Answer<GetSkillResult>;
        on_custom_request(request: CustomRequest, context: Context) -> Answer<CustomResult>;
        on_custom_notification(notification: CustomNotification, context: Notice) -> ();
        on_cancelled(notification: CancelledNotificationParam, context: Notice) -> ();
        on_progress(notification: ProgressNotificationParam, context: Notice) -> ();
        on_roots_list_changed(context: Notice) -> ();
    }
}
