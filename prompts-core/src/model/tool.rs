//! Tools: what the source says of them, and what the YAML says for them.

use super::pack::pack;
use super::{Kind, Parts, Test};

#[derive(Clone, Default)]
pub struct Tool {
    pub name: String,
    /// The builds in which it exists.
    pub cfg: Test,
    /// The annotation's description, where the scan could work it out.
    pub description: Option<String>,
    pub has_hints: bool,
    pub read_only: Option<bool>,
    pub destructive: Option<bool>,
    pub params: Vec<Param>,
    /// False when it may take parameters that `params` lacks.
    pub params_are_complete: bool,
    pub wording: Wording,
}
pack!(struct Tool {
    name, cfg, description, has_hints, read_only, destructive, params, params_are_complete, wording,
});

/// What replaces or extends the inner server's text.
#[derive(Clone, Default)]
pub struct Wording {
    pub title: Option<Parts>,
    pub description: Option<Parts>,
    /// Paragraphs after the description: pass-through rules and examples.
    pub appendix: Parts,
    pub params: Vec<(String, Parts)>,
    pub read_only: Option<bool>,
    /// Present unless `over-budget` is allowed.
    pub budget: Option<usize>,
}
pack!(struct Wording { title, description, appendix, params, read_only, budget });

impl Wording {
    pub fn texts(&self) -> impl Iterator<Item = &Parts> {
        let params = self.params.iter().map(|(_, text)| text);
        self.title.iter().chain(&self.description).chain([&self.appendix]).chain(params)
    }
}

impl Tool {
    pub fn is_read_only(&self) -> bool {
        self.wording.read_only.or(self.read_only) == Some(true)
    }

    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.name == name)
    }

    /// The description without its appendix.
    pub fn summary(&self) -> Parts {
        let annotation = || Parts::from(self.description.as_deref().unwrap_or_default());
        self.wording.description.clone().unwrap_or_else(annotation)
    }

    /// The description as served, given the one that the inner server has.
    pub fn served_description(&self, own: Option<&str>) -> Parts {
        let mut text = self.wording.description.clone().unwrap_or_else(|| own.unwrap_or_default().into());
        if !self.wording.appendix.0.is_empty() {
            let gap = match text.0.last() {
                None => "",
                Some(super::Part::Text(last)) if last.ends_with('\n') => "\n",
                Some(_) => "\n\n",
            };
            text.text(gap).append(self.wording.appendix.clone());
        }
        text
    }
}

#[derive(Clone)]
pub struct Param {
    pub name: String,
    /// `None` when unknown, or when several types fit.
    pub json_type: Option<JsonType>,
    pub required: bool,
    /// The only strings that it takes, if there are any.
    pub values: Vec<String>,
}
pack!(struct Param { name, json_type, required, values });

#[derive(Clone, Copy, PartialEq)]
pub enum JsonType {
    String,
    Integer,
    Number,
    Boolean,
    Array,
    Object,
}
pack!(
    enum JsonType {
        String,
        Integer,
        Number,
        Boolean,
        Array,
        Object,
    }
);

impl JsonType {
    pub const ALL: [Self; 6] = [Self::String, Self::Integer, Self::Number, Self::Boolean, Self::Array, Self::Object];

    /// Its name in JSON Schema.
    pub fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Array => "array",
            Self::Object => "object",
        }
    }

    pub fn accepts(self, given: Self) -> bool {
        self == given || (self, given) == (Self::Number, Self::Integer)
    }
}

impl From<Kind> for JsonType {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::String => Self::String,
            Kind::Integer => Self::Integer,
            Kind::Number => Self::Number,
            Kind::Boolean => Self::Boolean,
            Kind::List => Self::Array,
        }
    }
}
