//! `prompts/list`, `prompts/get` and completion.

use prompts_core::diagnostic::{Code, warning};
use prompts_core::model::{Body, Parts, Template};
use prompts_core::render::Scene;
use rmcp::ErrorData;
use rmcp::model::{
    ArgumentInfo, CacheScope, CompleteRequestParams, CompleteResult, CompletionInfo, ContentBlock, ErrorCode,
    GetPromptRequestParams, GetPromptResponse, GetPromptResult, Icon, IconTheme, ListPromptsResult,
    PaginatedRequestParams, Prompt, PromptArgument, PromptMessage, ReadResourceRequestParams, ReadResourceResponse,
    Reference,
};

use super::arguments::Arguments;
use super::inner::{Context, Inner, or_empty, prompt_names};
use super::{Revision, Wrapper, content};
use crate::edition::Edition;
use crate::{Content, Message, Role};

fn listing_follows_tools(template: &Template) -> bool {
    template.needs.follows_tools() || template.listed_texts().any(Parts::follows_tools)
}

fn unknown_prompt(name: &str) -> ErrorData {
    ErrorData::invalid_params(format!("there is no prompt `{name}`; prompts/list names those that there are"), None)
}

impl Wrapper {
    /// Ours come first, on the first page of the inner server's.
    pub async fn list_prompts(
        &self,
        inner: &dyn Inner,
        page: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListPromptsResult, ErrorData> {
        let (edition, revision) = (self.prompts.edition(), Revision::of(&context));
        let is_first = page.as_ref().is_none_or(|page| page.cursor.is_none());
        let follows_tools = edition.prompts().any(|(template, _)| listing_follows_tools(template));
        let mut result = match inner.prompts_page(page, context.clone()).await {
            Err(error) if error.code != ErrorCode::METHOD_NOT_FOUND => return Err(error),
            Err(_) if !is_first => {
                return Err(ErrorData::invalid_params("this cursor is not valid; list again without one", None));
            }
            // The inner server's tools may be each caller's own.
            Err(_) => ListPromptsResult::default().with_ttl_ms(0).with_cache_scope(if follows_tools {
                CacheScope::Private
            } else {
                CacheScope::Public
            }),
            Ok(result) => result,
        };
        result.prompts.retain(|prompt| edition.prompt(&prompt.name).is_none_or(|(_, is_added)| is_added));
        if self.can_change() {
            result.ttl_ms = Some(0);
        }
        if !is_first {
            return Ok(result);
        }

        let has_added = edition.prompts().any(|(_, is_added)| is_added);
        let hand_written = if has_added { prompt_names(inner, &context).await? } else { Vec::new() };
        let tools = if follows_tools { Some(self.live_tools(inner, &edition, &context).await) } else { None };
        let scene = self.prompts.scene(&edition);
        let scene = Scene { tools: tools.as_deref().unwrap_or(scene.tools), ..scene };
        let mut prompts = Vec::new();
        for (template, is_added) in edition.prompts().filter(|(template, _)| scene.holds(&template.needs)) {
            if is_added && hand_written.contains(&template.name) {
                self.report_shadowed(&edition, &template.name);
            } else {
                prompts.push(listed(template, &scene, revision));
            }
        }
        prompts.append(&mut result.prompts);
        result.prompts = prompts;
        Ok(result)
    }

    /// The loader refuses a name that the scan saw; this one it did not see.
    fn report_shadowed(&self, edition: &Edition, name: &str) {
        let mut reported = crate::reporter::lock(&edition.shadowed);
        if !reported.iter().any(|known| known == name) {
            reported.push(name.to_owned());
            drop(reported);
            let message = format!("the server has its own prompt `{name}`, so the override's is not served");
            self.prompts.reporter.report(vec![warning(Code::NameCollision, message, "rename the template".to_owned())]);
        }
    }

    /// The template that answers for `name`, unless that is the inner server's to do.
    async fn own_prompt<'e>(
        &self,
        inner: &dyn Inner,
        edition: &'e Edition,
        name: &str,
        context: &Context,
    ) -> Result<Option<&'e Template>, ErrorData> {
        Ok(match edition.prompt(name) {
            Some((_, true)) if prompt_names(inner, context).await?.iter().any(|known| known == name) => None,
            found => found.map(|(template, _)| template),
        })
    }

    pub async fn complete(
        &self,
        inner: &dyn Inner,
        request: CompleteRequestParams,
        context: Context,
    ) -> Result<CompleteResult, ErrorData> {
        let edition = self.prompts.edition();
        if let Reference::Prompt(prompt) = &request.r#ref
            && let Some(template) = self.own_prompt(inner, &edition, &prompt.name, &context).await?
        {
            return Ok(complete(template, &request.argument));
        }
        let result = inner.completion(request, context).await;
        // Where the capability is ours, the inner server's lack of it must not show.
        if edition.server.has_completions || self.can_change() { or_empty(result) } else { result }
    }

    pub async fn get_prompt(
        &self,
        inner: &dyn Inner,
        request: GetPromptRequestParams,
        context: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let edition = &*self.prompts.edition();
        let Some(template) = self.own_prompt(inner, edition, &request.name, &context).await? else {
            let unknown = unknown_prompt(&request.name);
            let result = inner.prompt(request, context).await;
            // rmcp's own error lists the prompts that there are, and would leave ours out.
            let is_unknown = |error: &ErrorData| {
                error.code == ErrorCode::METHOD_NOT_FOUND
                    || error.data.as_ref().is_some_and(|data| data.get("available_prompts").is_some())
            };
            return result.map_err(|error| if is_unknown(&error) { unknown } else { error });
        };
        let follows_tools =
            listing_follows_tools(template) || template.body_texts().into_iter().any(Parts::follows_tools);
        let tools = if follows_tools { Some(self.live_tools(inner, edition, &context).await) } else { None };
        let scene = self.prompts.scene(edition);
        let (description, rendered) =
            render(template, &request, Scene { tools: tools.as_deref().unwrap_or(scene.tools), ..scene })?;

        let mut messages = Vec::with_capacity(rendered.len());
        for message in rendered {
            let uri = match &message.content {
                Content::Text(_) => {
                    messages.push(message.into());
                    continue;
                }
                Content::Resource { uri, body: None, .. } => uri.clone(),
                _ => {
                    messages.push(content::for_revision(message, Revision::of(&context)));
                    continue;
                }
            };
            let mut read = ReadResourceRequestParams::new(&uri);
            (read.input_responses, read.request_state) =
                (request.input_responses.clone(), request.request_state.clone());
            let role = PromptMessage::from(message).role;
            match inner.read(read, context.clone()).await.map_err(|error| unreadable(&uri, error))? {
                ReadResourceResponse::Complete(result) => {
                    messages.extend(
                        result
                            .contents
                            .into_iter()
                            .map(|contents| PromptMessage::new(role.clone(), ContentBlock::resource(contents))),
                    );
                }
                ReadResourceResponse::InputRequired(question) => return Ok(GetPromptResponse::InputRequired(question)),
                _ => return Err(ErrorData::internal_error(format!("the server gave no contents for {uri}"), None)),
            }
        }
        let mut result = GetPromptResult::new(messages);
        result.description = description;
        Ok(result.into())
    }
}

fn render(
    template: &Template,
    request: &GetPromptRequestParams,
    scene: Scene<'_>,
) -> Result<(Option<String>, Vec<Message>), ErrorData> {
    if !scene.holds(&template.needs) {
        return Err(unknown_prompt(&template.name));
    }
    let arguments = Arguments::read(template, request.arguments.as_ref())?;
    let scene = Scene { arguments: &template.arguments, values: &arguments.values(), ..scene };
    let messages = match &template.body {
        Body::Text(text) => {
            scene.render(text).map(|text| vec![Message { role: Role::User, content: Content::Text(text) }])
        }
        Body::Messages(turns) => {
            scene.messages(turns).map(|turns| turns.into_iter().map(crate::message::message).collect())
        }
    };
    let messages = messages
        .map_err(|refusal| ErrorData::invalid_params(format!("cannot render `{}`: {refusal}", template.name), None))?;
    Ok((template.description.as_ref().map(|text| scene.text(text)), messages))
}

fn unreadable(uri: &str, error: ErrorData) -> ErrorData {
    let code = match error.code {
        ErrorCode::RESOURCE_NOT_FOUND => ErrorCode::INVALID_PARAMS,
        ErrorCode::METHOD_NOT_FOUND => ErrorCode::INTERNAL_ERROR,
        code => code,
    };
    ErrorData::new(code, format!("cannot read {uri} for the prompt: {}", error.message), error.data)
}

fn listed(template: &Template, scene: &Scene<'_>, revision: Revision) -> Prompt {
    let text = |text: &Option<Parts>| text.as_ref().map(|text| scene.text(text));
    let title = |title| text(title).filter(|_| revision.since_2025_06);
    let arguments = template.listed_arguments().map(|argument| {
        let mut listed = PromptArgument::new(&argument.name).with_required(argument.required);
        (listed.title, listed.description) = (title(&argument.title), text(&argument.description));
        listed
    });
    let arguments = Some(arguments.collect::<Vec<_>>()).filter(|arguments| !arguments.is_empty());
    let mut prompt = Prompt::new(&template.name, text(&template.description), arguments);
    (prompt.title, prompt.icons) = (title(&template.title), icons(template, revision));
    prompt
}

pub fn icons(template: &Template, revision: Revision) -> Option<Vec<Icon>> {
    let icons = template.icons.iter().map(|written| {
        let mut icon = Icon::new(&written.src);
        icon.mime_type.clone_from(&written.mime_type);
        icon.sizes = Some(written.sizes.clone()).filter(|sizes| !sizes.is_empty());
        icon.theme =
            written.theme.as_ref().map(|theme| if theme == "dark" { IconTheme::Dark } else { IconTheme::Light });
        icon
    });
    (revision.since_2025_11 && !template.icons.is_empty()).then(|| icons.collect())
}

/// The argument's values that start with what has been typed, in any case.
fn complete(template: &Template, typed: &ArgumentInfo) -> CompleteResult {
    let argument = template.arguments.iter().find(|argument| argument.name == typed.name);
    let mut choices = argument.map(|argument| argument.choices()).unwrap_or_default();
    let start = typed.value.to_lowercase();
    choices.retain(|choice| choice.to_lowercase().starts_with(&start));
    let mut completion = CompletionInfo::default();
    completion.values = choices.iter().take(CompletionInfo::MAX_VALUES).map(|&choice| choice.to_owned()).collect();
    (completion.total, completion.has_more) =
        (choices.len().try_into().ok(), Some(choices.len() > completion.values.len()));
    CompleteResult::new(completion)
}
