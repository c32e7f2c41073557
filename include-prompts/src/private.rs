//! What generated code calls. It is no public API: the generator is pinned to this exact version.

#![allow(missing_docs)]

pub use std::fmt::{Display, Formatter, Result};

pub use prompts_core::model::{ContentKind, Escape, Turn};
pub use prompts_core::render::Value;
pub use prompts_core::render::escape::without_dot_segments;

pub use crate::catalog::{Cache, catalog};
pub use crate::message::message;
pub use crate::{Catalog, Message, Prompts, Template};
use prompts_core::model::Body;
use prompts_core::render::Scene;

use crate::edition::Edition;

/// The text of template `index` of `file`, or `None` where the embedded function gives it.
#[inline]
pub fn text(prompts: &Prompts, file: u64, index: usize, values: &[Value<'_>]) -> Option<String> {
    prompts.if_changed(file, |edition| {
        let quick = edition.segments.get(index).and_then(|segments| segments.as_ref()?.render(values));
        quick.or_else(|| any_text(prompts, edition, index, values))
    })
}

fn any_text(prompts: &Prompts, edition: &Edition, index: usize, values: &[Value<'_>]) -> Option<String> {
    let template = edition.template(index)?;
    let Body::Text(text) = &template.body else { return None };
    Scene { arguments: &template.arguments, values, ..prompts.scene(edition) }.render(text).ok()
}

/// As [`text`], for messages.
pub fn messages(prompts: &Prompts, file: u64, index: usize, values: &[Value<'_>]) -> Option<Vec<Message>> {
    prompts.if_changed(file, |edition| {
        let template = edition.template(index)?;
        let Body::Messages(turns) = &template.body else { return None };
        let scene = Scene { arguments: &template.arguments, values, ..prompts.scene(edition) };
        Some(scene.messages(turns).ok()?.into_iter().map(message).collect())
    })
}

pub const fn joined_length(mut pieces: &[&str]) -> usize {
    let mut length = 0;
    while let [first, rest @ ..] = pieces {
        (length, pieces) = (length + first.len(), rest);
    }
    length
}

pub const fn join<const LENGTH: usize>(mut pieces: &[&str]) -> [u8; LENGTH] {
    let mut bytes = [0; LENGTH];
    let mut free: &mut [u8] = &mut bytes;
    while let [first, rest @ ..] = pieces {
        let (filled, after) = free.split_at_mut(first.len());
        filled.copy_from_slice(first.as_bytes());
        (free, pieces) = (after, rest);
    }
    bytes
}

pub const fn as_text(joined: &[u8]) -> &str {
    match str::from_utf8(joined) {
        Ok(text) => text,
        Err(_) => panic!("joined strings are UTF-8"),
    }
}
