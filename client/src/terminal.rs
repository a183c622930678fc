//! Writing to a terminal: lines that cannot steer it, and progress.

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::ser::Formatter;
use std::{
    borrow::Cow,
    fmt::Display,
    io::{self, Write},
};

/// Writes a line. A reader that has gone must not stop the work, as it would with `eprintln!`.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escape_controls(&line.to_string()));
}

/// Writes a line, or a JSON document, to standard output.
pub fn print_line(line: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{}", escape_controls(line))
}

/// Compact JSON for a stream, with the same characters escaped as in a line.
pub struct EscapingFormatter;

impl Formatter for EscapingFormatter {
    fn write_string_fragment<W>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()>
    where
        W: ?Sized + Write,
    {
        writer.write_all(escape_controls(fragment).as_bytes())
    }
}

/// Spells out the characters that steer a terminal or reorder text. JSON keeps its meaning.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_control(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

fn is_control(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        // Unicode's Bidi_Control, and the line and paragraph separators.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            true
        }
        other => other.is_control(),
    }
}

/// The start of `text`, with dots in place of any more than `max_chars`.
pub fn shortened(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.into(),
    }
}

/// A progress bar, which shows only on a terminal and goes when it is dropped.
pub fn progress(len: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}");
    ProgressBar::new(len)
        .with_style(ProgressStyle::with_template(&template).unwrap_or(ProgressStyle::default_bar()))
}

/// A line of its own, under the same conditions as a progress bar.
pub fn status_line() -> ProgressBar {
    ProgressBar::new_spinner()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaped_json_has_no_control_characters_and_the_same_value() {
        let value = serde_json::json!({"key": "é\u{202e}\u{9b}\u{7f}\u{2066}\\\u{1b}"});
        let text = value.to_string();
        let escaped = escape_controls(&text);
        assert_eq!(escaped, r#"{"key":"é\u202e\u009b\u007f\u2066\\\u001b"}"#);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&escaped).unwrap(), value);
    }
}
