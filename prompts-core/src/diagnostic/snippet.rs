//! Gives problems their line, column and snippet.

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};

use super::{Diagnostic, Level, Problem};

/// How many bytes of a long line are shown on each side of a mistake.
const CONTEXT: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Coloured,
    /// For `compile_error!` and `cargo::error`, which write the word "error" themselves.
    AfterLevel,
}

/// A place in a file. Problems come in source order, so finding all of them reads each file once.
#[derive(Default)]
struct Cursor {
    file: usize,
    offset: usize,
    line: usize,
    column: usize,
}

impl Cursor {
    fn advance(&mut self, file: usize, text: &str, offset: usize) {
        if self.line == 0 || file != self.file || offset < self.offset {
            *self = Self { file, offset: 0, line: 1, column: 1 };
        }
        let passed = &text[self.offset..offset];
        if let Some((lines, rest)) = passed.rsplit_once('\n') {
            self.line += lines.matches('\n').count() + 1;
            self.column = rest.chars().count() + 1;
        } else {
            self.column += passed.chars().count();
        }
        self.offset = offset;
    }
}

pub fn publish(problems: &[Problem], style: Style) -> Vec<Diagnostic> {
    let mut cursor = Cursor::default();
    problems.iter().map(|problem| publish_one(problem, style, &mut cursor)).collect()
}

fn publish_one(problem: &Problem, style: Style, cursor: &mut Cursor) -> Diagnostic {
    let (code, message) = (problem.code.name(), &problem.message);
    let level = match problem.level {
        Level::Error => annotate_snippets::Level::ERROR,
        Level::Warning => annotate_snippets::Level::WARNING,
    };
    let mut group = Group::with_title(match style {
        Style::AfterLevel => level.no_name().primary_title(format!("[{code}] {message}")),
        _ => level.primary_title(message).id(code),
    });
    let (mut file, mut line, mut column) = (String::new(), 0, 0);
    if let Some(source) = &problem.span.file {
        let text = &source.text;
        let start = text.floor_char_boundary(problem.span.start);
        cursor.advance(source.number, text, start);
        (file, line, column) = (source.name.clone(), cursor.line, cursor.column);

        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT));
        let line_start = text[from..start].rfind('\n').map(|at| from + at + 1).or((from == 0).then_some(0));
        let from = line_start.unwrap_or(from);
        let to = text.floor_char_boundary(start + CONTEXT);
        let to = text[start..to].find('\n').map_or(to, |at| start + at);
        let end = text.floor_char_boundary(problem.span.end.clamp(start, to));
        let marked = AnnotationKind::Primary.span(start - from..end - from);
        let snippet = Snippet::source(&text[from..to]).line_start(line).annotation(marked);
        let origin = Origin::path(&source.name);
        group = match line_start {
            _ if text.is_empty() => group.element(origin),
            Some(_) => group.element(snippet.path(&source.name)),
            None => group.element(origin.line(line).char_column(column)).element(snippet),
        };
    }
    if let Some(help) = &problem.help {
        group = group.element(annotate_snippets::Level::HELP.message(help));
    }
    let renderer = if style == Style::Coloured { Renderer::styled() } else { Renderer::plain() };
    let rendered = renderer.render(&[group]);
    Diagnostic {
        code,
        level: problem.level,
        message: message.clone(),
        help: problem.help.clone(),
        file,
        line,
        column,
        rendered,
    }
}
