//! The requests that the wrapper makes of the wrapped server, behind one vtable.

use std::pin::Pin;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CancelTaskParams, ErrorCode, ListPromptsResult, ListToolsResult,
    PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, Tool,
};
use rmcp::service::{MaybeSend, MaybeSendFuture, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};

pub type Context = RequestContext<RoleServer>;

/// A future that is `Send` unless rmcp's `local` feature is on, which this crate cannot test for.
pub trait AnyFuture<T>: Future<Output = T> + MaybeSendFuture {}
impl<T, F: Future<Output = T> + MaybeSendFuture> AnyFuture<T> for F {}

pub type Boxed<'a, T> = Pin<Box<dyn AnyFuture<T> + 'a>>;
type Answer<'a, T> = Boxed<'a, Result<T, ErrorData>>;

/// Ends the listing of a server whose cursors go round in a circle.
const PAGES: usize = 10_000;

pub trait Inner: MaybeSend {
    fn tools_page(&self, page: Option<PaginatedRequestParams>, context: Context) -> Answer<'_, ListToolsResult>;
    fn prompts_page(&self, page: Option<PaginatedRequestParams>, context: Context) -> Answer<'_, ListPromptsResult>;
    fn read(&self, request: ReadResourceRequestParams, context: Context) -> Answer<'_, ReadResourceResponse>;
    fn call(&self, request: CallToolRequestParams, context: Context) -> Answer<'_, CallToolResponse>;
    fn abandon_task(&self, request: CancelTaskParams, context: Context) -> Answer<'_, ()>;
    fn tool(&self, name: &str) -> Option<Tool>;
}

impl<S: ServerHandler> Inner for S {
    fn tools_page(&self, page: Option<PaginatedRequestParams>, context: Context) -> Answer<'_, ListToolsResult> {
        Box::pin(self.list_tools(page, context))
    }

    fn prompts_page(&self, page: Option<PaginatedRequestParams>, context: Context) -> Answer<'_, ListPromptsResult> {
        Box::pin(self.list_prompts(page, context))
    }

    fn read(&self, request: ReadResourceRequestParams, context: Context) -> Answer<'_, ReadResourceResponse> {
        Box::pin(self.read_resource(request, context))
    }

    fn call(&self, request: CallToolRequestParams, context: Context) -> Answer<'_, CallToolResponse> {
        Box::pin(self.call_tool(request, context))
    }

    fn abandon_task(&self, request: CancelTaskParams, context: Context) -> Answer<'_, ()> {
        Box::pin(self.cancel_task(request, context))
    }

    fn tool(&self, name: &str) -> Option<Tool> {
        self.get_tool(name)
    }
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
