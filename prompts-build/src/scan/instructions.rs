//! The instructions that a server has of its own.

use std::ops::Range;

use super::attributes::{self, option};
use super::modules::DEPTH;
use super::outline::{self, Item, Lexer};
use super::strings::{Known, Piece, Strings};

/// The names that rmcp has had for what `get_info` returns.
const INFO_TYPES: [&str; 3] = ["ServerConfig", "ServerInfo", "InitializeResult"];

/// From `#[tool_handler(instructions = …)]`, or from where `get_info` sets them.
pub fn find(strings: &mut Strings<'_>, head: &syn::ItemImpl, piece: Piece, item: &Item) -> Option<Known> {
    let text = &strings.modules.all[piece.module].source.text;
    let Some(get_info) = outline::items(text, item.body.clone()?).into_iter().find(|method| method.name == "get_info")
    else {
        let options = head.attrs.iter().filter_map(|attribute| attributes::options(&attribute.meta));
        return strings.known(
            attributes::value(option(&options.flatten().collect::<Vec<_>>(), "instructions")?)?,
            piece,
            DEPTH,
        );
    };
    let mut body = get_info.body?;
    for _ in 0..DEPTH {
        match delegate(strings, piece.module, body.clone()) {
            Some(helper) => body = helper,
            None => break,
        }
    }
    let mut found = assignments(strings, piece.module, body.clone());
    let makes_info = Lexer::new(text, body.clone()).any(|word| INFO_TYPES.contains(&word));
    if found.is_empty() && makes_info {
        return None;
    }
    // Of several, the program chooses; and an info that was made elsewhere may have any.
    let only = found.pop().flatten().filter(|_| found.is_empty());
    Some(only.unwrap_or_else(|| Known::gap(&strings.modules.all[piece.module].span(body))))
}

/// The body of the function that `body` does nothing but call.
fn delegate(strings: &Strings<'_>, module: usize, body: Range<usize>) -> Option<Range<usize>> {
    let words: Vec<_> = Lexer::new(&strings.modules.all[module].source.text, body).take(7).collect();
    let (["self", ".", name, "(", ")"] | ["Self", ":", ":", name, "(", ")"] | [name, "(", ")"]) = words[..] else {
        return None;
    };
    strings.only_item(module, "fn", name)?.body
}

/// Each value that `body` gives to `instructions`.
fn assignments(strings: &mut Strings<'_>, module: usize, body: Range<usize>) -> Vec<Option<Known>> {
    let text = &strings.modules.all[module].source.text;
    let (mut lexer, mut recent, mut found) = (Lexer::new(text, body), ["", ""], Vec::new());
    while let Some(token) = lexer.next() {
        match (recent, token) {
            (_, "let") => bind(strings, lexer.clone(), module),
            ([_, "with_instructions"], "(") | ([".", "instructions"], "=") | (["{" | ",", "instructions"], ":") => {
                let range = lexer.clone().expression();
                if text[range.clone()].trim() != "None" {
                    found.push(value(strings, module, range));
                }
            }
            (["{" | ",", "instructions"], "," | "}") => {
                let local = strings.locals.iter().rfind(|(name, _)| name == "instructions");
                found.push(local.and_then(|(_, known)| known.clone()));
            }
            _ => {}
        }
        recent = [recent[1], token];
    }
    strings.locals.clear();
    found
}

fn value(strings: &mut Strings<'_>, module: usize, range: Range<usize>) -> Option<Known> {
    let (expr, offset) = strings.modules.all[module].parse(range, "").ok()?;
    strings.known(&expr, Piece { module, offset }, DEPTH)
}

/// Reads what follows a `let`.
fn bind(strings: &mut Strings<'_>, mut lexer: Lexer<'_>, module: usize) {
    let head: Vec<_> = lexer.by_ref().take_while(|token| !matches!(*token, "=" | ";")).collect();
    let (is_mutable, name) = match head[..] {
        ["mut", name, ..] => (true, name),
        [name, ..] => (false, name),
        [] => return,
    };
    let mut known = value(strings, module, lexer.expression());
    if let Some(known) = known.as_mut().filter(|_| is_mutable) {
        known.has_gaps = true;
        known.text.push(Known::gap(&known.text.span).text);
    }
    strings.locals.push((name.to_owned(), known));
}
