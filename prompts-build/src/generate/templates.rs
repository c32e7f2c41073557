//! The items of one template: its struct, its enums, its function and its impls.

use std::collections::BTreeSet;

use prompts_core::model::{Argument, Body, Kind, Parts, Template, Turn};
use prompts_core::render::has_inner_values;
use prompts_core::resolve::names;

use super::embedded::Embedder;
use super::function::Function;
use super::{constants, doc, literal};

/// `taken` holds the type names in use; a second claim to one has been reported as a mistake.
pub fn write(
    index: usize,
    template: &Template,
    embedder: &Embedder<'_>,
    taken: &mut BTreeSet<String>,
    out: &mut String,
) {
    let (name, args) = (names::snake(&template.name), names::args_struct(&template.name));
    let documented = |text: &Option<Parts>| text.as_ref().map(|text| doc(&embedder.plain(text))).unwrap_or_default();
    let mut fields = BTreeSet::new();
    let is_distinct = |argument: &Argument| {
        fields.insert(names::snake(&argument.name))
            && (argument.values.is_empty() || taken.insert(names::camel(&[&template.name, &argument.name])))
    };
    if !template.arguments.iter().all(is_distinct) {
        return;
    }

    let borrows = template
        .arguments
        .iter()
        .any(|argument| matches!(argument.kind, Kind::String | Kind::List) && argument.values.is_empty());
    let (declared, elided) = if borrows { ("<'a>", "<'_>") } else { ("", "") };
    let mut members = String::new();
    for argument in &template.arguments {
        let inner = match argument.kind {
            _ if !argument.values.is_empty() => {
                choices(&template.name, argument, &documented(&argument.description), out)
            }
            Kind::String => "&'a str".to_owned(),
            Kind::Integer => "i64".to_owned(),
            Kind::Number => "f64".to_owned(),
            Kind::Boolean => "bool".to_owned(),
            Kind::List => "&'a [&'a str]".to_owned(),
        };
        let type_ = if argument.required { inner } else { format!("Option<{inner}>") };
        members += &format!("{}pub {}: {type_},\n", documented(&argument.description), names::snake(&argument.name));
    }
    let members = if members.is_empty() { ";".to_owned() } else { format!(" {{\n{members}}}") };
    *out += &format!(
        "#[doc = \" The arguments of [`{}()`].\"]\npub struct {args}{declared}{members}\n",
        name.trim_start_matches("r#")
    );

    let function = Function::new(&template.arguments);
    let bindings = function.bindings(&template.used_arguments());
    *out += &documented(&template.description);
    let (output, renderer, embedded) = match &template.body {
        Body::Text(text) if template.arguments.is_empty() => {
            *out += &format!(
                "#[must_use]\npub const fn {name}() -> &'static str {{ {} }}\n",
                constants::expression(&embedder.embed(text))
            );
            display(&args, &format!("self::{name}()"), out);
            ("String", "text", format!("String::from(self::{name}())"))
        }
        Body::Text(text) => {
            let body = function.string(&embedder.embed(text));
            *out += &format!("#[must_use]\npub fn {name}(args: {args}{elided}) -> String {{\n{bindings}{body}\n}}\n");
            display(&format!("{args}{elided}"), &format!("&self::{name}(Self {{ ..*self }})"), out);
            ("String", "text", format!("self::{name}(self)"))
        }
        Body::Messages(turns) => {
            let turns: String = turns.iter().map(|turn| message(turn, &function, embedder)).collect();
            *out += &format!(
                "#[must_use]\npub fn {name}(args: {args}{elided}) -> Vec<rt::Message> {{\n{bindings}Vec::from([{turns}])\n}}\n"
            );
            ("Vec<rt::Message>", "messages", format!("self::{name}(self)"))
        }
    };

    let values: Vec<_> = (0..template.arguments.len()).map(|index| function.given("self", index)).collect();
    *out += &format!(
        "impl rt::Template for {args}{elided} {{\ntype Output = {output};\n\
         fn render_with(self, prompts: &rt::Prompts) -> {output} {{\n\
         match rt::{renderer}(prompts, FILE, {index}, &[{}]) {{ Some(changed) => changed, None => {embedded} }}\n}}\n}}\n",
        values.join(", ")
    );
}

fn display(type_: &str, text: &str, out: &mut String) {
    *out += &format!(
        "impl rt::Display for {type_} {{\nfn fmt(&self, f: &mut rt::Formatter<'_>) -> rt::Result {{ f.pad({text}) }}\n}}\n"
    );
}

/// Writes the enum of an argument with `values`, and gives its name.
fn choices(template: &str, argument: &Argument, docs: &str, out: &mut String) -> String {
    let name = names::camel(&[template, &argument.name]);
    let (mut variants, mut arms, mut taken) = (String::new(), String::new(), BTreeSet::new());
    for value in &argument.values {
        let variant = names::camel(&[value]);
        if taken.insert(variant.clone()) {
            variants += &format!("{}{variant},\n", doc(value));
            arms += &format!("Self::{variant} => {},\n", literal(value));
        }
    }
    *out += &format!(
        "{docs}#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\npub enum {name} {{\n{variants}}}\n\
         impl {name} {{\n/// The value as it is on the wire and in the text.\n#[must_use]\n\
         pub const fn as_str(self) -> &'static str {{ match self {{\n{arms}}} }}\n}}\n"
    );
    display(&name, "self.as_str()", out);
    name
}

fn message(turn: &Turn<Parts>, function: &Function<'_>, embedder: &Embedder<'_>) -> String {
    let mime_type =
        turn.mime_type.as_ref().map_or("None".to_owned(), |name| format!("Some(String::from({}))", literal(name)));
    let mut out = format!(
        "rt::message(rt::Turn {{ from_assistant: {}, kind: rt::ContentKind::{:?}, mime_type: {mime_type},\n",
        turn.from_assistant, turn.kind
    );
    for (field, text) in ["body", "uri", "name", "title", "description"]
        .into_iter()
        .zip(turn.texts())
        .filter(|(_, text)| !text.0.is_empty())
    {
        let guard = if field == "uri" && has_inner_values(text) { "rt::without_dot_segments" } else { "" };
        out += &format!("{field}: {guard}({{ {} }}),\n", function.string(&embedder.embed(text)));
    }
    out + "..Default::default() }),\n"
}
