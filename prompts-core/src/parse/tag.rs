//! What may stand between the braces.

#[derive(Clone, Copy)]
pub enum Tag<'a> {
    /// An argument, `this`, or text: that depends on where it stands.
    Name(&'a str),
    Reference(Space, &'a str),
    Fragment(&'a str),
    If {
        condition: Condition<'a>,
        negated: bool,
    },
    Each(&'a str),
    Else,
    End(&'a str),
    /// Opens a block, and has been reported.
    Unreadable,
}

/// What comes before the dot.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Tool,
    Prompt,
    Var,
    Server,
    Section,
    Step,
    Feature,
}

impl Space {
    pub const NAMED: [(&str, Self); 7] = [
        ("tool", Self::Tool),
        ("prompt", Self::Prompt),
        ("var", Self::Var),
        ("server", Self::Server),
        ("section", Self::Section),
        ("step", Self::Step),
        ("feature", Self::Feature),
    ];
}

#[derive(Clone, Copy)]
pub struct Condition<'a> {
    pub operand: Operand<'a>,
    pub equals: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Name(&'a str),
    Reference(Space, &'a str),
}

const CONDITIONS: &str =
    "a condition is an argument, `argument == \"value\"`, `tool.x`, `var.x`, `step.x` or `feature.x`";

/// A name that may hold dashes. With one, `{a-b}` is a tag only where `a-b` is an argument.
pub fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-')
}

pub fn is_plain_name(name: &str) -> bool {
    is_name(name) && !name.contains('-')
}

/// The length of what stands before the closing brace, if that is on this line.
/// It stops at the next `{`, which keeps the search for tags linear.
pub fn body_length(text: &str) -> Option<usize> {
    let mut quote = None;
    let mut may_quote = false;
    for (at, byte) in text.bytes().enumerate() {
        match (byte, quote) {
            (b'\n', _) | (b'{', None) => return None,
            (b'}', None) => return Some(at),
            (b'=', None) => may_quote = true,
            (b'"' | b'\'', None) if may_quote => (quote, may_quote) = (Some(byte), false),
            _ if quote == Some(byte) => {
                return text[at + 1..]
                    .find(|c| c != ' ')
                    .map(|gap| at + 1 + gap)
                    .filter(|end| text[*end..].starts_with('}'));
            }
            _ => {}
        }
    }
    None
}

/// `None` if `body` is no tag, so that the braces are text.
pub fn parse(body: &str) -> Option<Result<Tag<'_>, &'static str>> {
    if is_name(body) {
        return Some(Ok(Tag::Name(body)));
    }
    if let Some(name) = body.strip_prefix('>').map(str::trim) {
        return is_name(name).then_some(Ok(Tag::Fragment(name)));
    }
    if let Some(name @ ("if" | "unless" | "each")) = body.strip_prefix('/') {
        return Some(Ok(Tag::End(name)));
    }
    let (word, rest) = body.split_once(' ').unwrap_or((body, ""));
    match word {
        "#if" | "#unless" => Some(condition(rest).map(|condition| Tag::If { condition, negated: word == "#unless" })),
        "#each" if is_name(rest.trim()) => Some(Ok(Tag::Each(rest.trim()))),
        "#each" => Some(Err("`#each` takes the name of a list argument, and `this` is the item")),
        _ => match reference(body)? {
            (Space::Feature, _) => None,
            (space, name) => Some(Ok(Tag::Reference(space, name))),
        },
    }
}

fn reference(body: &str) -> Option<(Space, &str)> {
    let (space, name) = body.split_once('.')?;
    let (_, space) = Space::NAMED.into_iter().find(|(known, _)| *known == space)?;
    let is_path = |c: char| c.is_alphanumeric() || "_-./".contains(c) || (space == Space::Step && "[]".contains(c));
    (name.starts_with(|c: char| c.is_alphanumeric() || c == '_') && name.chars().all(is_path)).then_some((space, name))
}

/// The condition of `{#if}` or `when`.
pub fn condition(text: &str) -> Result<Condition<'_>, &'static str> {
    let (left, right) = text.split_once("==").map_or((text, None), |(left, right)| (left, Some(right.trim())));
    let operand = match (left.trim(), reference(left.trim())) {
        (name, _) if is_name(name) => Operand::Name(name),
        (_, Some((space @ (Space::Var | Space::Step), name))) => Operand::Reference(space, name),
        (_, Some((space @ (Space::Tool | Space::Feature), name))) if right.is_none() => Operand::Reference(space, name),
        _ => return Err(CONDITIONS),
    };
    let unquote = |quote: char| right?.strip_prefix(quote)?.strip_suffix(quote).filter(|value| !value.contains(quote));
    let equals = unquote('"').or_else(|| unquote('\''));
    if right.is_some() && equals.is_none() {
        return Err("put the value after `==` in quotes");
    }
    Ok(Condition { operand, equals })
}
