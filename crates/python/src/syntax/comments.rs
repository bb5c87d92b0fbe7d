//! `# type:` comments.

use lockstep_core::Span;

#[derive(Debug, Default)]
pub(crate) struct TypeComments {
    /// Each `# type: ignore[codes]`.
    pub(crate) ignores: Vec<Span>,
    /// The offset of each other one's `#`, and the type in it.
    pub(crate) types: Vec<(u32, Span)>,
}

impl TypeComments {
    /// Looks at a comment that starts at `offset`.
    pub(super) fn note(&mut self, comment: &str, offset: usize) {
        let Some(rest) = after_marker(comment) else { return };
        let rest_offset = offset + comment.len() - rest.len();
        if !self.note_ignore(comment, offset) {
            let annotation = rest.split('#').next().unwrap_or_default();
            self.types.push((offset as u32, Span::new(rest_offset, rest_offset + annotation.trim_end().len())));
            self.note_ignore(&rest[annotation.len()..], rest_offset + annotation.len());
        }
    }

    fn note_ignore(&mut self, comment: &str, offset: usize) -> bool {
        let Some(rest) = after_marker(comment).and_then(|rest| rest.strip_prefix("ignore")) else { return false };
        if rest.starts_with(|next: char| next.is_alphanumeric() || next == '_') {
            return false;
        }
        let codes = rest.trim_start().strip_prefix('[').and_then(|codes| codes.split_once(']'));
        let after = codes.map_or(rest, |(_, after)| after);
        self.ignores.push(Span::new(offset, offset + comment.len() - after.len()));
        true
    }
}

fn after_marker(comment: &str) -> Option<&str> {
    Some(comment.strip_prefix('#')?.trim_ascii_start().strip_prefix("type:")?.trim_ascii_start())
}
