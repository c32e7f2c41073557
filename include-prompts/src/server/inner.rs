//! The requests that the wrapper makes of the wrapped server, behind one vtable.

use std::pin::Pin;

use rmcp::model::*;
use rmcp::service::{MaybeSend, MaybeSendFuture, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};

pub type Context = RequestContext<RoleServer>;

/// A future that is `Send` unless rmcp's `local` feature is on, which this crate cannot test for.
pub trait AnyFuture<T>: Future<Output = T> + MaybeSendFuture {}
impl<T, F: Future<Output = T> + MaybeSendFuture> AnyFuture<T> for F {}

pub type Boxed<'a, T> = Pin<Box<dyn AnyFuture<T> + 'a>>;
type Answer<'a, T> = Boxed<'a, Result<T, ErrorData>>;

/// Ends the listing of a server whose cursors go round in a circle.
const PAGES: usize = 10_000;

/// Defines [`Inner`]. Each line names its method, and the one of `ServerHandler` that it calls.
macro_rules! inner {
    ($($name:ident = $method:ident($($request:ident: $type:ty),*) -> $output:ty;)*) => {
        pub trait Inner: MaybeSend {
            $(fn $name(&self, $($request: $type),*) -> Answer<'_, $output>;)*
            fn tool(&self, name: &str) -> Option<Tool>;
            #[cfg(feature = "overrides")]
            fn accepts(&self, subscription: &SubscriptionContext) -> bool;
        }

        impl<S: ServerHandler> Inner for S {
            $(fn $name(&self, $($request: $type),*) -> Answer<'_, $output> {
                Box::pin(self.$method($($request),*))
            })*

            fn tool(&self, name: &str) -> Option<Tool> {
                self.get_tool(name)
            }

            #[cfg(feature = "overrides")]
            fn accepts(&self, subscription: &SubscriptionContext) -> bool {
                self.accepted_subscription_filter(subscription.requested()).is_some()
            }
        }
    };
}

inner! {
    handshake = initialize(request: InitializeRequestParams, context: Context) -> InitializeResult;
    discovery = discover(context: Context) -> DiscoverResult;
    tools_page = list_tools(page: Option<PaginatedRequestParams>, context: Context) -> ListToolsResult;
    prompts_page = list_prompts(page: Option<PaginatedRequestParams>, context: Context) -> ListPromptsResult;
    prompt = get_prompt(request: GetPromptRequestParams, context: Context) -> GetPromptResponse;
    completion = complete(request: CompleteRequestParams, context: Context) -> CompleteResult;
    read = read_resource(request: ReadResourceRequestParams, context: Context) -> ReadResourceResponse;
    call = call_tool(request: CallToolRequestParams, context: Context) -> CallToolResponse;
    abandon_task = cancel_task(request: CancelTaskParams, context: Context) -> ();
    subscription = listen(context: SubscriptionContext) -> ();
}

/// A server that lacks a list has an empty one.
pub fn or_empty<T: Default>(result: Result<T, ErrorData>) -> Result<T, ErrorData> {
    result.or_else(|error| if error.code == ErrorCode::METHOD_NOT_FOUND { Ok(T::default()) } else { Err(error) })
}

fn page_at(cursor: Option<String>) -> Option<PaginatedRequestParams> {
    cursor.map(|cursor| PaginatedRequestParams::default().with_cursor(Some(cursor)))
}

pub async fn all_tools(inner: &dyn Inner, context: &Context) -> Result<Vec<Tool>, ErrorData> {
    let (mut tools, mut next) = (Vec::new(), None);
    for _ in 0..PAGES {
        let page = or_empty(inner.tools_page(next, context.clone()).await)?;
        tools.extend(page.tools);
        next = page_at(page.next_cursor);
        if next.is_none() {
            break;
        }
    }
    Ok(tools)
}

/// The names of the hand-written prompts.
pub async fn prompt_names(inner: &dyn Inner, context: &Context) -> Result<Vec<String>, ErrorData> {
    let (mut names, mut next) = (Vec::new(), None);
    for _ in 0..PAGES {
        let page = or_empty(inner.prompts_page(next, context.clone()).await)?;
        names.extend(page.prompts.into_iter().map(|prompt| prompt.name));
        next = page_at(page.next_cursor);
        if next.is_none() {
            break;
        }
    }
    Ok(names)
}
