//! The instructions that a server has of its own.

use super::attributes::{self, option};
use super::modules::DEPTH;
use super::outline::{self, Item, Lexer};
use super::strings::{Known, Piece, Strings};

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
    let (mut lexer, mut recent, mut found) = (Lexer::new(text, get_info.body.clone()?), ["", ""], Vec::new());
    while let Some(token) = lexer.next() {
        match (recent, token) {
            (_, "let") => bind(strings, lexer.clone(), piece.module),
            ([_, "with_instructions"], "(") | ([".", "instructions"], "=") | (["{" | ",", "instructions"], ":") => {
                let range = lexer.clone().expression();
                if text[range.clone()].trim() != "None" {
                    found.push(value(strings, piece.module, range));
                }
            }
            (["{" | ",", "instructions"], "," | "}") => {
                found.push(
                    strings
                        .locals
                        .iter()
                        .rfind(|(name, _)| name == "instructions")
                        .and_then(|(_, known)| known.clone()),
                );
            }
            _ => {}
        }
        recent = [recent[1], token];
    }
    strings.locals.clear();
    // Of several, the program chooses.
    let only = found.pop()?.filter(|_| found.is_empty());
    Some(only.unwrap_or_else(|| Known::gap(&strings.modules.all[piece.module].span(get_info.body.unwrap_or_default()))))
}

fn value(strings: &mut Strings<'_>, module: usize, range: std::ops::Range<usize>) -> Option<Known> {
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
