//! Works out the strings that Rust expressions stand for, keeping their places in the source.

use prompts_core::diagnostic::Report;
use prompts_core::read::{Files, Layout, Span, Text};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Lit, Token};

use super::attributes;
use super::modules::{DEPTH, Modules};
use super::outline;
use crate::manifest::Manifest;

pub struct Strings<'a> {
    pub modules: &'a Modules,
    pub manifest: Option<&'a Manifest>,
    pub files: &'a mut Files,
}

/// A parsed piece of a module: its spans count from `offset`.
#[derive(Clone, Copy)]
pub struct Piece {
    pub module: usize,
    pub offset: usize,
}

impl Strings<'_> {
    pub fn span(&self, piece: Piece, span: proc_macro2::Span) -> Span {
        let range = span.byte_range();
        self.modules.all[piece.module].span(piece.offset + range.start..piece.offset + range.end)
    }

    /// `None` for an expression whose value only the running program knows.
    pub fn evaluate(&mut self, expr: &Expr, piece: Piece) -> Option<Text> {
        self.evaluate_within(expr, piece, DEPTH)
    }

    fn evaluate_within(&mut self, expr: &Expr, piece: Piece, depth: usize) -> Option<Text> {
        let depth = depth.checked_sub(1)?;
        match expr {
            Expr::Lit(literal) => self.literal(&literal.lit, piece),
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Reference(syn::ExprReference { expr, .. }) => {
                self.evaluate_within(expr, piece, depth)
            }
            Expr::MethodCall(call)
                if ["into", "to_string", "to_owned", "clone"].iter().any(|method| call.method == method) =>
            {
                self.evaluate_within(&call.receiver, piece, depth)
            }
            Expr::MethodCall(call) if call.method == "trim" => {
                Some(self.evaluate_within(&call.receiver, piece, depth)?.trimmed())
            }
            Expr::Call(call) => {
                let Expr::Path(function) = &*call.func else { return None };
                let name = &function.path.segments.last()?.ident;
                let argument = call.args.first().filter(|_| name == "Some" || name == "from" || name == "Borrowed")?;
                self.evaluate_within(argument, piece, depth)
            }
            Expr::Path(path) => self.constant(&path.path, piece.module, depth),
            Expr::Macro(call) => self.macro_call(&call.mac, piece, depth),
            _ => None,
        }
    }

    fn literal(&self, literal: &Lit, piece: Piece) -> Option<Text> {
        let span = self.span(piece, literal.span());
        let value = match literal {
            Lit::Str(string) => {
                let source = span.source();
                let layout = if source.starts_with('r') { Layout::Verbatim } else { Layout::Escaped };
                // The literal of a doc comment has the comment's span, and no quotes.
                let skipped = if source.starts_with('/') { "///".len() } else { source.find('"')? + 1 };
                let (content, layout) =
                    (span.start + skipped..span.end, if source.starts_with('/') { Layout::Verbatim } else { layout });
                return Some(Text::new(string.value(), span, content, layout));
            }
            Lit::Char(c) => c.value().to_string(),
            Lit::Int(number) => number.base10_digits().to_owned(),
            Lit::Float(number) => number.base10_digits().to_owned(),
            Lit::Bool(value) => value.value.to_string(),
            _ => return None,
        };
        Some(Text::derived(value, &span))
    }

    fn constant(&mut self, path: &syn::Path, module: usize, depth: usize) -> Option<Text> {
        let (module, item) = match self.modules.find(module, path) {
            Some((module, item)) => (module, item.clone()),
            None => (module, self.associated_constant(path, module)?),
        };
        let (value, offset) = match self.modules.all[module].parse(item.range, "").ok()? {
            (syn::Item::Const(item), offset) => (item.expr, offset),
            (syn::Item::Static(item), offset) => (item.expr, offset),
            _ => return None,
        };
        self.evaluate_within(&value, Piece { module, offset }, depth)
    }

    /// `Self::NAME`, if just one impl in the module has such a constant.
    fn associated_constant(&self, path: &syn::Path, module: usize) -> Option<outline::Item> {
        let name =
            &path.segments.get(1).filter(|_| path.segments.len() == 2 && path.segments[0].ident == "Self")?.ident;
        let module = &self.modules.all[module];
        let bodies = module.items.iter().filter(|item| item.keyword == "impl").filter_map(|item| item.body.clone());
        let mut found = bodies
            .flat_map(|body| outline::items(&module.source.text, body))
            .filter(|item| item.keyword == "const" && name == &item.name);
        found.next().filter(|_| found.next().is_none())
    }

    fn macro_call(&mut self, call: &syn::Macro, piece: Piece, depth: usize) -> Option<Text> {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok()?;
        let mut joined = Text::default();
        for argument in &arguments {
            joined.push(self.evaluate_within(argument, piece, depth)?);
        }
        match call.path.segments.last()?.ident.to_string().as_str() {
            "concat" => Some(joined),
            "format" if !joined.contains(['{', '}']) => Some(joined),
            "include_str" => {
                let path = self.modules.all[piece.module].path.with_file_name("").join(&joined.value);
                let source = self.files.text(&path, &Span::default(), &mut Report::default())?;
                Some(Text::verbatim(Span::new(&source, 0..source.text.len())))
            }
            "env" => {
                let manifest = self.manifest?;
                let value = match joined.value.as_str() {
                    "CARGO_PKG_NAME" => &manifest.name,
                    "CARGO_PKG_VERSION" => &manifest.version,
                    "CARGO_PKG_DESCRIPTION" => &manifest.description,
                    "CARGO_MANIFEST_DIR" => manifest.folder.to_str()?,
                    _ => return None,
                };
                Some(Text::derived(value, &joined.span))
            }
            _ => None,
        }
    }

    /// Doc comments as rmcp joins them: each line trimmed, and blank ones dropped.
    pub fn docs(&mut self, attributes: &[Attribute], piece: Piece) -> Option<Text> {
        let mut docs = Text::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("doc")) {
            let Some(expr) = attributes::value(&attribute.meta) else { continue };
            let line = self.evaluate(expr, piece)?;
            let line = if matches!(expr, Expr::Lit(_)) { line.trimmed() } else { line };
            if !line.is_empty() && !docs.is_empty() {
                docs.push(Text::derived("\n", &self.span(piece, attribute.span())));
            }
            docs.push(line);
        }
        Some(docs)
    }
}
