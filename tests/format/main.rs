//! The format: reading, the template syntax, diagnostics, limits, and the generated functions.

mod diagnostics;
mod docs;
mod generated;
mod limits;
mod properties;
mod reading;
mod steps;
mod support;
mod syntax;
mod xml;
