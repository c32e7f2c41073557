//! The body of a typed function: one exact `with_capacity`, then `push_str`.

use prompts_core::model::{Argument, Constant, Escape, Kind, Part, Parts, Slot, Test};
use prompts_core::resolve::names;

use super::{literal, predicate};

pub struct Function<'a> {
    arguments: &'a [Argument],
    fields: Vec<String>,
}

impl<'a> Function<'a> {
    pub fn new(arguments: &'a [Argument]) -> Self {
        Self { arguments, fields: arguments.iter().map(|argument| names::snake(&argument.name)).collect() }
    }

    /// The field of `owner` as a `Value`, before its default applies.
    pub fn given(&self, owner: &str, index: usize) -> String {
        let (argument, field) = (&self.arguments[index], &self.fields[index]);
        let variant = match argument.kind {
            Kind::String => "Text",
            Kind::Integer => "Integer",
            Kind::Number => "Number",
            Kind::Boolean => "Boolean",
            Kind::List => "List",
        };
        match (argument.required, argument.values.is_empty()) {
            (true, true) => format!("Value::{variant}({owner}.{field})"),
            (true, false) => format!("Value::Text({owner}.{field}.as_str())"),
            (false, true) => format!("{owner}.{field}.map_or(Value::Absent, Value::{variant})"),
            (false, false) => format!("{owner}.{field}.map_or(Value::Absent, |choice| Value::Text(choice.as_str()))"),
        }
    }

    /// Binds each optional argument that is `used` to the value that the text sees.
    pub fn bindings(&self, used: &[bool]) -> String {
        let mut out = String::new();
        for (index, argument) in
            self.arguments.iter().enumerate().filter(|(index, argument)| !argument.required && used[*index])
        {
            let blank = if argument.allow_empty || !matches!(argument.kind, Kind::String | Kind::List) {
                ""
            } else {
                ".unless_blank()"
            };
            let default =
                argument.default.as_ref().map(|default| format!(".or({})", constant(default))).unwrap_or_default();
            out += &format!("let value_{index} = {}{blank}{default};\n", self.given("args", index));
        }
        out
    }

    /// Statements that end in the rendered `String`.
    pub fn string(&self, embedded: &Parts) -> String {
        if let Some(text) = embedded.as_text() {
            return format!("String::from({})", literal(text));
        }
        let mut out = format!("let mut out = String::with_capacity({});\n", self.size(embedded));
        self.pushes(embedded, &mut out);
        out + "out"
    }

    fn size(&self, parts: &Parts) -> String {
        let (mut fixed, mut terms) = (0, Vec::new());
        for part in &parts.0 {
            match part {
                Part::Text(text) => fixed += text.len(),
                Part::Value(slot, escape) => terms.push(match self.plain(slot, escape) {
                    Some(text) => format!("{text}.len()"),
                    None => format!("{}.size(&{})", self.value(slot), escape_expression(escape)),
                }),
                Part::If(test, then, otherwise) => {
                    terms.push(format!(
                        "(if {} {{ {} }} else {{ {} }})",
                        self.test(test),
                        self.size(then),
                        self.size(otherwise)
                    ));
                }
                Part::Each(list, body) => {
                    terms.push(format!(
                        "{}.items().map(|item| {}).sum::<usize>()",
                        self.value(&Slot::Argument(*list)),
                        self.size(body)
                    ));
                }
                Part::Section(_) | Part::Cell(_) => {}
            }
        }
        terms.insert(0, fixed.to_string());
        // A long chain of `+` nests deeply enough to overflow rustc's stack.
        if terms.len() > 64 { format!("[{}].iter().sum::<usize>()", terms.join(", ")) } else { terms.join(" + ") }
    }

    fn pushes(&self, parts: &Parts, out: &mut String) {
        for part in &parts.0 {
            match part {
                Part::Text(text) => out.extend(["out.push_str(", &literal(text), ");\n"]),
                Part::Value(slot, escape) => match self.plain(slot, escape) {
                    Some(text) => out.extend(["out.push_str(", &text, ");\n"]),
                    None => *out += &format!("{}.push(&{}, &mut out);\n", self.value(slot), escape_expression(escape)),
                },
                Part::If(test, then, otherwise) => {
                    *out += &format!("if {} {{\n", self.test(test));
                    self.pushes(then, out);
                    if !otherwise.0.is_empty() {
                        *out += "} else {\n";
                        self.pushes(otherwise, out);
                    }
                    *out += "}\n";
                }
                Part::Each(list, body) => {
                    *out += &format!("for item in {}.items() {{\n", self.value(&Slot::Argument(*list)));
                    self.pushes(body, out);
                    *out += "}\n";
                }
                Part::Section(_) | Part::Cell(_) => {}
            }
        }
    }

    /// The value as a `&str`, where it is one and is written as it is.
    fn plain(&self, slot: &Slot, escape: &Escape) -> Option<String> {
        match (slot, escape) {
            (Slot::Item, Escape::None) => Some("item".to_owned()),
            (&Slot::Argument(index), Escape::None) => {
                let argument = &self.arguments[index];
                let conversion = if argument.values.is_empty() { "" } else { ".as_str()" };
                (argument.required && argument.kind == Kind::String)
                    .then(|| format!("args.{}{conversion}", self.fields[index]))
            }
            _ => None,
        }
    }

    fn value(&self, slot: &Slot) -> String {
        match *slot {
            Slot::Argument(index) if self.arguments[index].required => self.given("args", index),
            Slot::Argument(index) => format!("value_{index}"),
            _ => "Value::Text(item)".to_owned(),
        }
    }

    fn test(&self, test: &Test) -> String {
        let join = |tests: &[Test], sign| {
            format!("({})", tests.iter().map(|test| self.test(test)).collect::<Vec<_>>().join(sign))
        };
        match test {
            _ if !test.mentions(&mut |test| test.slot().is_some()) => format!("cfg!({})", predicate(test)),
            Test::True(slot) => format!("{}.is_true()", self.value(slot)),
            Test::Equals(slot, expected) => format!("{}.equals({})", self.value(slot), literal(expected)),
            Test::Not(test) => format!("!{}", self.test(test)),
            Test::All(tests) => join(tests, " && "),
            Test::Any(tests) => join(tests, " || "),
            _ => format!("{}.is_given()", self.value(test.slot().unwrap_or(&Slot::Item))),
        }
    }
}

fn constant(constant: &Constant) -> String {
    match constant {
        Constant::Text(text) => format!("Value::Text({})", literal(text)),
        Constant::Integer(number) => format!("Value::Integer({number})"),
        Constant::Number(number) => format!("Value::Number({number:?})"),
        Constant::Boolean(value) => format!("Value::Boolean({value})"),
        Constant::List(items) => {
            format!("Value::List(&[{}])", items.iter().map(|item| literal(item)).collect::<Vec<_>>().join(", "))
        }
    }
}

fn escape_expression(escape: &Escape) -> String {
    match escape {
        Escape::None => "Escape::None".to_owned(),
        Escape::JsonString => "Escape::JsonString".to_owned(),
        Escape::Json => "Escape::Json".to_owned(),
        Escape::Uri => "Escape::Uri".to_owned(),
        Escape::Xml(sections) => format!("Escape::Xml({}.into())", literal(sections)),
    }
}
