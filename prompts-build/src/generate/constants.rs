//! Text without arguments, as a constant expression.

use prompts_core::model::{Part, Parts, Test};

use super::{literal, predicate};

/// A literal, or pieces under `cfg!` that rustc joins, since a macro cannot see the features.
pub fn expression(embedded: &Parts) -> String {
    if let Some(text) = embedded.as_text() {
        return literal(text);
    }
    let mut pieces = String::new();
    collect(embedded, &Test::ALWAYS, &mut pieces);
    format!(
        "{{ const PIECES: &[&str] = &[{pieces}]; \
         const BYTES: &[u8; rt::joined_length(PIECES)] = &rt::join(PIECES); \
         const TEXT: &str = rt::as_text(BYTES); TEXT }}"
    )
}

fn collect(parts: &Parts, when: &Test, out: &mut String) {
    for part in &parts.0 {
        match part {
            Part::Text(text) if *when == Test::ALWAYS => *out += &format!("{}, ", literal(text)),
            Part::Text(text) => {
                *out += &format!("if cfg!({}) {{ {} }} else {{ \"\" }}, ", predicate(when), literal(text))
            }
            Part::If(test, then, otherwise) => {
                collect(then, &when.clone().and(test.clone()), out);
                collect(otherwise, &when.clone().and(!test.clone()), out);
            }
            _ => {}
        }
    }
}
