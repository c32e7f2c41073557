//! XML sections in prose, which also mentions tags and writes `<placeholders>` and `Vec<T>`.

use std::collections::HashMap;
use std::ops::Range;

/// The tag name that a heading gets.
pub fn tag_name(heading: &str) -> String {
    let words = heading.split_whitespace().map(|word| {
        word.chars().filter(|c| c.is_alphanumeric() || *c == '_').flat_map(char::to_lowercase).collect::<String>()
    });
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    if name.starts_with(char::is_numeric) { format!("section_{name}") } else { name }
}

#[derive(Clone)]
pub struct XmlTag<'a> {
    pub name: &'a str,
    pub range: Range<usize>,
    is_closing: bool,
    /// It stands where only markup would, so it must have a partner.
    is_markup: bool,
}

pub struct Element<'a> {
    pub opening: XmlTag<'a>,
    pub end: usize,
}

#[derive(Default)]
pub struct Outline<'a> {
    /// In order of their opening tags.
    pub elements: Vec<Element<'a>>,
    pub unclosed: Vec<XmlTag<'a>>,
    pub unopened: Vec<XmlTag<'a>>,
}

fn tags(prose: &str) -> impl Iterator<Item = XmlTag<'_>> {
    prose.match_indices('<').filter_map(|(start, _)| {
        let rest = &prose[start + 1..];
        let inner = &rest[..rest.find(['<', '>']).filter(|&end| rest[end..].starts_with('>'))?];
        let (is_closing, named) = inner.strip_prefix('/').map_or((false, inner), |named| (true, named));
        let length = named.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).unwrap_or(named.len());
        let (name, attributes) = named.split_at(length);
        let is_tag = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && (attributes.trim().is_empty()
                || (attributes.starts_with(char::is_whitespace) && attributes.contains('=')))
            && !inner.ends_with('/')
            && !["br", "hr", "img"].contains(&name);
        let end = start + inner.len() + 2;
        let (before, after) =
            (prose[..start].trim_end_matches([' ', '\t']), prose[end..].trim_start_matches([' ', '\t']));
        let starts_line = before.is_empty() || before.ends_with('\n');
        let ends_line = after.is_empty() || after.starts_with('\n');
        let is_markup = if is_closing {
            starts_line || before.len() == start
        } else {
            starts_line
                && (ends_line || prose[end..].starts_with(|c: char| c.is_alphanumeric() || "<\u{fffc}".contains(c)))
        };
        is_tag.then_some(XmlTag { name, range: start..end, is_closing, is_markup })
    })
}

/// Pairs the tags of `prose`, whose code has been masked.
pub fn outline(prose: &str) -> Outline<'_> {
    let mut outline = Outline::default();
    let mut open: Vec<XmlTag<'_>> = Vec::new();
    // For each name, the places in `open` of its mentions and of its markup.
    let mut places: HashMap<&str, [Vec<usize>; 2]> = HashMap::new();
    let mut crossed: HashMap<&str, usize> = HashMap::new();
    for tag in tags(prose) {
        let [mentions, markup] = places.entry(tag.name).or_default();
        if !tag.is_closing {
            if tag.is_markup { markup } else { mentions }.push(open.len());
            open.push(tag);
            continue;
        }
        // A closing tag that starts its line ends the section, not a mention within it.
        let before = prose[..tag.range.start].trim_end_matches([' ', '\t']);
        let partner = match markup.last() {
            Some(place) if before.ends_with('\n') => Some(place),
            _ if !tag.is_markup
                && mentions.is_empty()
                && !prose[tag.range.end..].trim_start_matches(' ').starts_with('\n')
                && tag.range.end < prose.len() =>
            {
                None
            }
            place => place.max(mentions.last()),
        };
        let Some(&partner) = partner else {
            match crossed.get_mut(tag.name) {
                Some(count @ 1..) => *count -= 1,
                _ if tag.is_markup => outline.unopened.push(tag),
                _ => {}
            }
            continue;
        };
        for (index, opening) in open.drain(partner..).enumerate() {
            places.entry(opening.name).or_default()[usize::from(opening.is_markup)].pop();
            if index == 0 {
                outline.elements.push(Element { opening, end: tag.range.end });
            } else if opening.is_markup {
                *crossed.entry(opening.name).or_default() += 1;
                outline.unclosed.push(opening);
            }
        }
    }
    outline.unclosed.extend(open.into_iter().filter(|tag| tag.is_markup));
    outline.elements.sort_by_key(|element| element.opening.range.start);
    outline
}
