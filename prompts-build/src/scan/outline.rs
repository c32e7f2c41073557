//! Splits Rust source into items without parsing them.
//!
//! A macro runs unoptimised, and most of a server is function bodies. With this outline, syn parses
//! only the signatures and types that tools use.

use std::ops::Range;

/// Words, literals and signs, without white space and comments.
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, range: Range<usize>) -> Self {
        Self { text: &text[..range.end], at: range.start }
    }

    fn skip_block_comment(&mut self) {
        let (bytes, mut depth) = (self.text.as_bytes(), 0);
        while self.at < bytes.len() {
            let (change, length) = match &bytes[self.at..] {
                [b'/', b'*', ..] => (1, 2),
                [b'*', b'/', ..] => (-1, 2),
                _ => (0, 1),
            };
            (depth, self.at) = (depth + change, self.at + length);
            if depth == 0 {
                return;
            }
        }
    }

    fn skip_past(&mut self, end: &str) {
        self.at = self.text[self.at..].find(end).map_or(self.text.len(), |found| self.at + found + end.len());
    }

    fn skip_string(&mut self) {
        let bytes = self.text.as_bytes();
        self.at += 1;
        while self.at < bytes.len() && bytes[self.at] != b'"' {
            self.at += if bytes[self.at] == b'\\' { 2 } else { 1 };
        }
        self.at = bytes.len().min(self.at + 1);
    }

    /// A character literal, or the quote of a lifetime.
    fn skip_quote(&mut self) {
        self.at += 1;
        let mut chars = self.text[self.at..].chars();
        match (chars.next(), chars.next()) {
            (Some('\\'), Some(escaped)) => {
                self.at += 1 + escaped.len_utf8();
                self.skip_past("'");
            }
            (Some(c), Some('\'')) => self.at += c.len_utf8() + 1,
            _ => {}
        }
    }

    fn skip_word(&mut self) {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        while self.at < bytes.len() && matches!(bytes[self.at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..)
        {
            self.at += 1;
        }
        if self.at - start <= 2 && matches!(&bytes[start..self.at], b"r" | b"br" | b"cr") {
            let hashes = bytes[self.at..].iter().take_while(|byte| **byte == b'#').count();
            if bytes.get(self.at + hashes) == Some(&b'"') {
                self.at += hashes + 1;
                self.skip_past(&format!("\"{}", "#".repeat(hashes)));
            } else if hashes == 1 {
                self.at += 1;
                self.skip_word();
            }
        }
    }

    /// Moves past the next token, and gives its start and its first byte.
    fn advance(&mut self) -> Option<(usize, u8)> {
        let bytes = self.text.as_bytes();
        while self.at < bytes.len() {
            let (start, first) = (self.at, bytes[self.at]);
            match first {
                b' ' | b'\n' | b'\t' => {
                    self.at += 1;
                    continue;
                }
                b'/' if matches!(bytes.get(start + 1), Some(b'/' | b'*')) => {
                    if bytes[start + 1] == b'/' {
                        self.skip_past("\n")
                    } else {
                        self.skip_block_comment()
                    }
                    continue;
                }
                b'"' => self.skip_string(),
                b'\'' => self.skip_quote(),
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80.. => self.skip_word(),
                _ => self.at += 1,
            }
            return Some((start, first));
        }
        None
    }

    /// Having passed an opening bracket, moves past its partner.
    fn skip_group(&mut self) {
        let mut depth = 1;
        while depth > 0 {
            match self.advance() {
                Some((_, b'{' | b'(' | b'[')) => depth += 1,
                Some((_, b'}' | b')' | b']')) => depth -= 1,
                Some(_) => {}
                None => return,
            }
        }
    }

    /// The expression that starts here.
    pub fn expression(&mut self) -> Range<usize> {
        let start = self.at;
        loop {
            match self.advance() {
                Some((_, b'{' | b'(' | b'[')) => self.skip_group(),
                Some((end, b'}' | b')' | b']' | b',' | b';')) => return start..end,
                Some(_) => {}
                None => return start..self.at,
            }
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let (start, _) = self.advance()?;
        self.text.get(start..self.at)
    }
}

#[derive(Clone, Default)]
pub struct Item {
    /// `fn`, `mod`, `impl` and so on; `#!` for an inner attribute, `!` for a macro call.
    pub keyword: &'static str,
    /// Without `r#`.
    pub name: String,
    /// With its attributes and doc comments.
    pub range: Range<usize>,
    /// Where the last of its attributes ends, or its start if it has none.
    pub attributes_end: usize,
    /// What its last pair of braces holds.
    pub body: Option<Range<usize>>,
}

const KEYWORDS: &[&str] = &["fn", "mod", "impl", "struct", "enum", "type", "use", "static", "trait", "union", "const"];

/// The items in `range`, which holds a file, a module's body or an impl's.
pub fn items(text: &str, range: Range<usize>) -> Vec<Item> {
    let mut lexer = Lexer::new(text, range);
    let mut items = Vec::new();
    while let Some(item) = item(&mut lexer) {
        items.push(item);
    }
    items
}

fn item(lexer: &mut Lexer<'_>) -> Option<Item> {
    let start = lexer.at;
    let mut item = Item { attributes_end: start, ..Item::default() };
    let mut previous = "";
    loop {
        let token = lexer.next()?;
        match token {
            "[" if item.keyword.is_empty() && previous == "#" => {
                lexer.skip_group();
                item.attributes_end = lexer.at;
            }
            "!" if previous == "#" => {
                lexer.next();
                lexer.skip_group();
                item.keyword = "#!";
                break;
            }
            "!" if item.keyword.is_empty() => (item.keyword, item.name) = ("!", previous.to_owned()),
            "(" | "[" => lexer.skip_group(),
            "{" => {
                let inside = lexer.at;
                lexer.skip_group();
                item.body = Some(inside..lexer.text.floor_char_boundary(lexer.at - 1).max(inside));
                // In `Buffer<{ N }>` the braces are an argument.
                if !matches!(item.keyword, "const" | "static" | "use" | "type") && previous != "<" {
                    break;
                }
            }
            ";" => break,
            _ if item.keyword.is_empty()
                || (item.keyword == "const"
                    && token == "fn"
                    && matches!(item.name.as_str(), "" | "unsafe" | "async" | "extern")) =>
            {
                item.keyword = KEYWORDS.iter().find(|keyword| **keyword == token).unwrap_or(&"");
                item.name.clear();
            }
            _ if item.name.is_empty() => item.name = token.trim_start_matches("r#").to_owned(),
            _ => {}
        }
        previous = token;
    }
    Some(Item { range: start..lexer.at, ..item })
}
