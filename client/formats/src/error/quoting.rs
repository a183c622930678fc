//! Users' text in messages: short, and unable to steer a terminal.

/// The start of `text`, in quotes.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// The first of `names`, each in quotes.
pub fn list(names: &[String]) -> String {
    const MOST: usize = 20;
    let mut listed: Vec<_> = names.iter().take(MOST).map(|name| excerpt(name)).collect();
    if names.len() > MOST {
        listed.push(format!("and {} more", names.len() - MOST));
    }
    if listed.is_empty() { "none".into() } else { listed.join(", ") }
}

/// Both ends of another library's message, which may quote all of an input.
pub fn clip(message: &str) -> String {
    const KEPT: usize = 200;
    let start_end = message.ceil_char_boundary(KEPT);
    let end_start = message.ceil_char_boundary(message.len().saturating_sub(KEPT));
    let kept = if start_end < end_start {
        format!("{}...{}", &message[..start_end], &message[end_start..])
    } else {
        message.into()
    };
    kept.replace(char::is_control, " ")
}
