//! Reads attributes: `cfg`, `path`, and lists of options.

use prompts_core::model::Test;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Lit, Meta, Token};

/// Attributes by themselves, inner or outer.
pub struct Attributes(pub Vec<Attribute>);

impl Parse for Attributes {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut attributes = input.call(Attribute::parse_inner)?;
        attributes.extend(input.call(Attribute::parse_outer)?);
        Ok(Self(attributes))
    }
}

/// The last segment of its path: rmcp, too, takes `rmcp::tool` for `tool`.
pub fn name(meta: &Meta) -> String {
    meta.path().segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

/// The options in `name(a, b = 1, c(..))`. `None` if they cannot be read.
pub fn options(meta: &Meta) -> Option<Vec<Meta>> {
    match meta {
        Meta::List(list) => {
            Some(list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?.into_iter().collect())
        }
        _ => Some(Vec::new()),
    }
}

pub fn option<'a>(options: &'a [Meta], key: &str) -> Option<&'a Meta> {
    options.iter().find(|option| option.path().is_ident(key))
}

pub fn value(meta: &Meta) -> Option<&Expr> {
    meta.require_name_value().ok().map(|pair| &pair.value)
}

pub fn string(meta: &Meta) -> Option<String> {
    match value(meta)? {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(string), .. }) => Some(string.value()),
        _ => None,
    }
}

/// `hint`, `hint = true` or `hint = "true"`.
pub fn boolean(meta: &Meta) -> Option<bool> {
    match value(meta) {
        None => Some(true),
        Some(Expr::Lit(syn::ExprLit { lit: Lit::Bool(value), .. })) => Some(value.value),
        Some(_) => string(meta)?.parse().ok(),
    }
}

/// Each attribute with the condition under which it applies, `cfg_attr` unwrapped.
pub fn conditional(attributes: &[Attribute]) -> Vec<(Test, Meta)> {
    let mut all = Vec::new();
    for attribute in attributes.iter().filter(|attribute| !attribute.path().is_ident("doc")) {
        if !attribute.path().is_ident("cfg_attr") {
            all.push((Test::ALWAYS, attribute.meta.clone()));
        } else if let Some((condition, inner)) = options(&attribute.meta).unwrap_or_default().split_first() {
            let when = predicate(condition);
            all.extend(inner.iter().filter(|_| when != Test::NEVER).map(|meta| (when.clone(), meta.clone())));
        }
    }
    all
}

/// The builds in which the item exists, outside tests.
pub fn cfg(attributes: &[Attribute]) -> Test {
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    conditions.fold(Test::ALWAYS, |all, attribute| {
        match (attribute.parse_args::<syn::LitBool>(), options(&attribute.meta)) {
            (Ok(literal), _) => all.and(literal.value.into()),
            (_, options) => options.iter().flatten().map(predicate).fold(all, Test::and),
        }
    })
}

fn predicate(meta: &Meta) -> Test {
    let inner = || options(meta).unwrap_or_default().into_iter().map(|meta| predicate(&meta));
    match (name(meta).as_str(), meta) {
        ("all", Meta::List(_)) => inner().fold(Test::ALWAYS, Test::and),
        ("any", Meta::List(_)) => inner().fold(Test::NEVER, Test::or),
        ("not", Meta::List(_)) => !inner().fold(Test::ALWAYS, Test::and),
        ("test" | "doctest", Meta::Path(_)) => Test::NEVER,
        (option, _) => {
            Test::Flag(string(meta).map_or_else(|| option.to_owned(), |value| format!("{option} = {value:?}")))
        }
    }
}

/// Each `#[path]`, with the builds in which it applies.
pub fn paths(attributes: &[Attribute]) -> Vec<(Test, String)> {
    conditional(attributes)
        .into_iter()
        .filter(|(_, meta)| meta.path().is_ident("path"))
        .filter_map(|(when, meta)| Some((when, string(&meta)?)))
        .collect()
}
