//! Python's string methods that the libraries' alias generators are made of.

/// `str.title`: a letter is upper case unless it follows a letter.
pub(super) fn title(text: &str) -> String {
    let (mut titled, mut follows_letter) = (String::new(), false);
    for c in text.chars() {
        if follows_letter {
            titled.extend(c.to_lowercase())
        } else {
            titled.extend(c.to_uppercase())
        }
        follows_letter = c.is_lowercase() || c.is_uppercase();
    }
    titled
}

/// Rewrites each character, given the one before it and the one after it. NUL stands for either end.
pub(super) fn rewrite(text: &str, mut write: impl FnMut([char; 3], &mut String)) -> String {
    let padded: Vec<char> = std::iter::once('\0').chain(text.chars()).chain(['\0']).collect();
    let mut out = String::new();
    padded.windows(3).for_each(|window| write([window[0], window[1], window[2]], &mut out));
    out
}

/// A function of `str` that is given where a library wants a function of a name.
pub(super) fn string_method(dotted: &str) -> Option<fn(&str) -> String> {
    match dotted {
        "builtins.str.lower" => Some(str::to_lowercase),
        "builtins.str.upper" => Some(str::to_uppercase),
        "builtins.str.title" => Some(title),
        _ => None,
    }
}
