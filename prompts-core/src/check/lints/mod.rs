//! One file a lint: its page, then its check.

pub(crate) mod argument_order;
pub(crate) mod comment_in_text;
pub(crate) mod hedging;
pub(crate) mod html_tag_name;
pub(crate) mod missing_description;
pub(crate) mod missing_trigger;
pub(crate) mod negative_phrasing;
pub mod outside_package;
pub(crate) mod over_budget;
pub(crate) mod stale_tool_name;
pub(crate) mod suspicious_brace;
pub(crate) mod tool_name;
pub(crate) mod unbalanced_tag;
pub(crate) mod unclosed_fence;
pub(crate) mod unfinished_step;
pub(crate) mod unknown_tool_entry;
pub(crate) mod unused_argument;
pub(crate) mod vague_scope;

use super::view::Linted;
use crate::diagnostic::Code;

/// The lints that need nothing but the text.
pub(super) const PROSE: &[Code] = &[
    Code::UnbalancedTag,
    Code::UnclosedFence,
    Code::HtmlTagName,
    Code::NegativePhrasing,
    Code::VagueScope,
    Code::Hedging,
    Code::UnfinishedStep,
];

pub(super) fn check_prose(text: &mut Linted<'_>) {
    let outline = crate::parse::xml::outline(text.view.prose());
    unclosed_fence::check(text);
    unbalanced_tag::check(&outline, text);
    html_tag_name::check(&outline, text);
    if text.is_on(Code::NegativePhrasing) {
        negative_phrasing::check(text);
    }
    if text.is_on(Code::VagueScope) {
        vague_scope::check(text);
    }
    if text.is_on(Code::Hedging) {
        hedging::check(&outline, text);
    }
    if text.is_on(Code::UnfinishedStep) {
        unfinished_step::check(text);
    }
}
