//! The quick way to render the commonest override: text with required strings in it.

use prompts_core::limits;
use prompts_core::render::Value;

pub struct Segments {
    /// Each argument's number, after the text that comes before it.
    pieces: Vec<(String, usize)>,
    tail: String,
    text_length: usize,
}

impl Segments {
    /// `None` for a template that needs the whole renderer.
    #[cfg(feature = "overrides")]
    pub fn of(template: &prompts_core::model::Template) -> Option<Self> {
        use prompts_core::model::{Body, Escape, Part, Slot};

        let Body::Text(parts) = &template.body else { return None };
        let (mut pieces, mut tail, mut text_length) = (Vec::new(), String::new(), 0);
        for part in &parts.0 {
            match *part {
                Part::Text(ref text) => {
                    tail += text;
                    text_length += text.len();
                }
                Part::Value(Slot::Argument(index), Escape::None) if template.arguments[index].required => {
                    pieces.push((std::mem::take(&mut tail), index));
                }
                _ => return None,
            }
        }
        Some(Self { pieces, tail, text_length })
    }

    /// `None` if a value is no string, or the text would pass the limit.
    #[inline]
    pub fn render(&self, values: &[Value<'_>]) -> Option<String> {
        let value = |index: usize| if let Some(&Value::Text(text)) = values.get(index) { Some(text) } else { None };
        let mut size = self.text_length;
        for (_, index) in &self.pieces {
            size = size.saturating_add(value(*index)?.len());
        }
        if size > limits::RENDERED {
            return None;
        }
        let mut out = String::with_capacity(size);
        for (text, index) in &self.pieces {
            out.push_str(text);
            out.push_str(value(*index)?);
        }
        out.push_str(&self.tail);
        Some(out)
    }
}
