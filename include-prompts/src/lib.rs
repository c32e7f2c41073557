//! Everything that an MCP server says to a model, in one `prompts.yaml`: checked against the
//! server's `#[tool]`s at build time, and compiled into typed functions and static strings.
//!
//! ```yaml
//! instructions: Notes live in {var.root}.
//! vars: { root: the notes folder }
//! templates:
//!   greet: "Hello {name}"
//! ```
//!
//! ```
//! # #[cfg(any())]
//! mod prompts {
//!     include_prompts::include_prompts!();
//! }
//! # mod prompts { include_prompts::include_prompts!("doc/prompts.yaml"); }
//!
//! assert_eq!(prompts::INSTRUCTIONS, "Notes live in the notes folder.");
//! assert_eq!(prompts::greet(prompts::GreetArgs { name: "Ada" }), "Hello Ada");
//! ```
//!
//! Start at [`include_prompts!`]. `PromptsExt::with_prompts` serves the file from an rmcp server, and
//! [`Prompts`] sets vars and loads an operator's overrides.
//!
//! # Features
//!
//! | Feature | Gives |
//! |---|---|
//! | `rmcp` (default) | `PromptsExt::with_prompts` |
//! | `overrides` (default) | `Prompts::with_overrides` and `validate`. A binary that calls neither links no YAML parser. |
//! | `watch` | `Prompts::watch` |
//! | `testing` | `testing::assert_tools_match` |
//!
//! Without default features there are typed templates alone, and no async runtime.

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod catalog;
mod edition;
mod message;
#[cfg(feature = "overrides")]
mod overrides;
mod prompts;
mod reporter;
mod segments;
#[cfg(feature = "rmcp")]
mod server;
#[cfg(feature = "testing")]
pub mod testing;
#[cfg(feature = "overrides")]
mod validate;
#[cfg(feature = "watch")]
mod watch;
#[cfg(feature = "rmcp")]
mod workflow;

pub use catalog::Catalog;
pub use message::{Content, Message, ResourceBody, Role};
#[cfg(feature = "overrides")]
pub use overrides::OverrideError;
pub use prompts::{Prompts, Template};
pub use prompts_core::diagnostic::{Diagnostic, Level};
#[cfg(feature = "rmcp")]
pub use server::{PromptsExt, WithPrompts};
#[cfg(feature = "overrides")]
pub use validate::validate;

/// Checks a `prompts.yaml` against the package's tools, and defines its items.
///
/// `include_prompts!()` reads the file in the package's folder, else in the workspace root.
/// `include_prompts!("path")` is relative to the package. If `build.rs` has compiled the file with
/// `prompts_build::compile`, the macro includes that code. Call it in a module of its own.
///
/// | Item | Meaning |
/// |---|---|
/// | `INSTRUCTIONS: &str` | the instructions, for the enabled Cargo features |
/// | `tools::NOTE_READ: &str` | the final description of each tool that the YAML describes |
/// | `fn greet(GreetArgs<'_>) -> String` | one for each template; `Vec<`[`Message`]`>` for `messages` |
/// | `const fn name() -> &'static str` | a text template without arguments |
/// | `CATALOG: `[`Catalog`] | all of it, for the run time |
///
/// These items always give the embedded text; [`Prompts::render`] honours vars and overrides.
///
/// ```
/// mod prompts {
///     include_prompts::include_prompts!("doc/prompts.yaml");
/// }
///
/// let greeting = prompts::GreetArgs { name: "Ada" };
/// assert_eq!(format!("{greeting}!"), "Hello Ada!");
/// ```
///
pub use prompts_macros::include_prompts;
