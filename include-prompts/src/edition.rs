//! One whole wording: the embedded one, or the result of one load of an override.
//! A request takes one edition and keeps to it, so no client sees half of a change.

use std::sync::OnceLock;

use prompts_core::model::tables::Tables;
use prompts_core::model::{Server, Template};

use crate::segments::Segments;

pub struct Edition {
    pub server: Server,
    pub is_embedded: bool,
    /// For each template of an override.
    pub segments: Vec<Option<Segments>>,
    /// The added templates that a hand-written prompt hides, each reported once.
    #[cfg(feature = "rmcp")]
    pub shadowed: std::sync::Mutex<Vec<String>>,
    tables: Tables<'static>,
    /// Embedded ones are taken from the tables on first use. An override's own come last.
    templates: OnceLock<Box<[OnceLock<Box<Template>>]>>,
}

impl Edition {
    pub fn embedded(tables: Tables<'static>) -> Self {
        Self {
            server: tables.server(),
            is_embedded: true,
            segments: Vec::new(),
            #[cfg(feature = "rmcp")]
            shadowed: Default::default(),
            tables,
            templates: OnceLock::new(),
        }
    }

    #[cfg(feature = "overrides")]
    pub fn overridden(tables: Tables<'static>, model: prompts_core::model::Model) -> Self {
        let segments = model.templates.iter().map(Segments::of).collect();
        let templates: Box<[_]> = model.templates.into_iter().map(|template| Box::new(template).into()).collect();
        Self {
            server: model.server,
            is_embedded: false,
            segments,
            #[cfg(feature = "rmcp")]
            shadowed: Default::default(),
            tables,
            templates: templates.into(),
        }
    }

    #[inline]
    fn slots(&self) -> &[OnceLock<Box<Template>>] {
        self.templates.get_or_init(|| (0..self.tables.count()).map(|_| OnceLock::new()).collect())
    }

    #[inline]
    pub fn template(&self, index: usize) -> Option<&Template> {
        Some(self.slots().get(index)?.get_or_init(|| Box::new(self.tables.template(index))))
    }
}

#[cfg(feature = "rmcp")]
impl Edition {
    /// The templates that are prompts, each with whether an override added it.
    pub fn prompts(&self) -> impl Iterator<Item = (&Template, bool)> {
        self.prompts_from(0)
    }

    fn prompts_from(&self, first: usize) -> impl Iterator<Item = (&Template, bool)> {
        let all = (first..).map_while(|index| Some((self.template(index)?, index >= self.tables.count())));
        all.filter(|(template, _)| template.is_prompt)
    }

    pub fn prompt(&self, name: &str) -> Option<(&Template, bool)> {
        match self.tables.find(name) {
            Some(index) => self.template(index).filter(|template| template.is_prompt).map(|template| (template, false)),
            None => self.prompts_from(self.tables.count()).find(|(template, _)| template.name == name),
        }
    }

    /// The workflows that have `as: [tool]`.
    pub fn workflow_tools(&self) -> impl Iterator<Item = &Template> {
        self.server.workflow_tools.iter().filter_map(|&index| self.template(index))
    }
}
