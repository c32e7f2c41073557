//! Every method of `ServerHandler`: patched where text is served, forwarded elsewhere.

use std::borrow::Cow;

use rmcp::model::*;
use rmcp::service::{MaybeSendFuture, NotificationContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::inner::{Context, or_empty};
use super::{WithPrompts, prompts};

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

    async fn initialize(&self, request: InitializeRequestParams, context: Context) -> Answer<InitializeResult> {
        let info = self.inner.initialize(request, context.clone()).await?;
        Ok(self.wrapper.initialized(&self.inner, info, &context).await)
    }

    async fn discover(&self, context: Context) -> Answer<DiscoverResult> {
        let found = self.inner.discover(context.clone()).await?;
        Ok(self.wrapper.discovered(&self.inner, found, &context).await)
    }

    async fn list_prompts(&self, request: Page, context: Context) -> Answer<ListPromptsResult> {
        self.wrapper.list_prompts(&self.inner, request, context).await
    }

    async fn get_prompt(&self, request: GetPromptRequestParams, context: Context) -> Answer<GetPromptResponse> {
        let edition = self.wrapper.prompts.edition();
        if let Some(template) = self.wrapper.own_prompt(&self.inner, &edition, &request.name, &context).await? {
            return self.wrapper.get_prompt(&self.inner, &edition, template, request, context).await;
        }
        let unknown = prompts::unknown_prompt(&request.name);
        self.inner
            .get_prompt(request, context)
            .await
            .map_err(|error| if error.code == ErrorCode::METHOD_NOT_FOUND { unknown } else { error })
    }

    async fn complete(&self, request: CompleteRequestParams, context: Context) -> Answer<CompleteResult> {
        let edition = self.wrapper.prompts.edition();
        if let Reference::Prompt(prompt) = &request.r#ref
            && let Some(template) = self.wrapper.own_prompt(&self.inner, &edition, &prompt.name, &context).await?
        {
            return Ok(prompts::complete(template, &request.argument));
        }
        let result = self.inner.complete(request, context).await;
        // Where the capability is ours, the inner server's lack of it must not show.
        if edition.server.has_completions || self.wrapper.can_change() { or_empty(result) } else { result }
    }

    async fn list_tools(&self, request: Page, context: Context) -> Answer<ListToolsResult> {
        self.wrapper.list_tools(&self.inner, request, context).await
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.wrapper.get_tool(&self.inner, name)
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Answer<CallToolResponse> {
        let prompts = &self.wrapper.prompts;
        if let Some(workflows) = prompts.workflows {
            let edition = prompts.edition();
            if let Some(template) = edition.workflow_tools().find(|template| template.name == request.name) {
                let tools = self.wrapper.live_tools(&self.inner, &edition, &context).await;
                let scene = prompts_core::render::Scene { tools: &tools, ..prompts.scene(&edition) };
                if let Some(run) = (workflows.start)(&self.inner, scene, template, &request, &context) {
                    return run.await.map(CallToolResponse::from);
                }
            }
        }
        self.inner.call_tool(request, context).await
    }

    async fn on_initialized(&self, context: Notice) {
        self.wrapper.keep_informed(context.peer.clone());
        self.inner.on_initialized(context).await;
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        self.wrapper.subscription_filter(self.inner.accepted_subscription_filter(requested))
    }

    async fn listen(&self, context: SubscriptionContext) -> Answer<()> {
        let Some(listener) = self.wrapper.listener() else { return self.inner.listen(context).await };
        let ours = listener.tell_subscriber(context.sink().clone());
        let theirs = async {
            if self.inner.accepted_subscription_filter(context.requested()).is_some() {
                return self.inner.listen(context).await;
            }
            context.cancelled().await;
            Ok(())
        };
        tokio::select! {
            result = theirs => result,
            () = ours => Ok(()),
        }
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.inner.supported_protocol_versions()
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
