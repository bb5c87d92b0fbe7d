//! Copies of the preprocessor on its way through a library, from which a reading with more macros can go on.
//!
//! Until a name has been lexed or pasted, it makes no difference whether it is a macro. So such a reading need not
//! repeat what came before the first mention of its macros, which is usually all of the system's headers.

use std::sync::{Mutex, PoisonError};

use lockstep_core::Source;

use super::Preprocessor;
use crate::lex::Pos;

/// Fewer tokens than these are lexed again in about the time of a copy.
const LEAST_TOKENS: usize = 1000;
/// Past this many tokens, a copy takes too much memory.
const MOST_TOKENS: usize = 1_000_000;

/// The states from which [`Reader::survey_with`](crate::Reader::survey_with) can go on.
#[derive(Default)]
pub struct Checkpoints<'a> {
    /// In order. The lock only makes them shareable between threads.
    states: Vec<Mutex<Preprocessor<'a>>>,
    /// How many tokens had been lexed at the last one.
    tokens_read: usize,
}

/// The checkpoints so far, if any are wanted. A copy of the preprocessor takes none.
#[derive(Default)]
pub(crate) struct Recorder<'a>(pub(crate) Option<Checkpoints<'a>>);

impl Clone for Recorder<'_> {
    fn clone(&self) -> Self {
        Recorder(None)
    }
}

impl<'a> Checkpoints<'a> {
    /// A copy of the last state that had met none of `names`.
    pub(crate) fn before(&self, names: &[&str]) -> Option<Preprocessor<'a>> {
        for state in self.states.iter().rev() {
            let state = state.lock().unwrap_or_else(PoisonError::into_inner);
            if !names.iter().any(|name| state.names.has(name)) {
                return Some(state.clone());
            }
        }
        None
    }
}

impl Preprocessor<'_> {
    /// Call it right after the `#` of a directive.
    pub(super) fn note_checkpoint(&mut self, hash: Pos) {
        let Some(taken) = &self.recorder.0 else { return };
        // With each a quarter further on than the last, all copies together are a few times the size of the last.
        let is_due = (taken.tokens_read + LEAST_TOKENS.max(taken.tokens_read / 4)..MOST_TOKENS)
            .contains(&self.tokens_read)
            && self.output.len() < MOST_TOKENS;
        // In the middle of a macro's use, part of the state is on the stack.
        if !is_due || self.is_within_a_macro() || self.is_in_code() || !self.is_surveying_this_file() {
            return;
        }
        let mut state = self.clone();
        state.frame().lexer.go_back_to_directive(hash);
        if let Some(taken) = &mut self.recorder.0 {
            taken.tokens_read = state.tokens_read;
            taken.states.push(Mutex::new(state));
        }
    }

    /// Has these directives read next, as if they had been on the command line.
    pub(crate) fn insert_options(&mut self, directives: String) {
        let file = self.files.add(Source::new("<command line>", directives), None, false, true);
        self.enter(file, 0);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use lockstep_core::{MemoryLoader, on_large_stack};

    use super::Checkpoints;
    use crate::lex::spell;
    use crate::{Options, Reader};

    #[test]
    fn going_on_from_a_checkpoint_is_like_starting_again() {
        let filler = |part: usize| (0..600).map(|n| format!("int f{part}_{n}(int);\n")).collect::<String>();
        let parts = [
            "#define JOIN(a, b) a##b\n#define SAME(...) __VA_ARGS__\n#ifdef EARLY\nint early;\n#endif\n",
            "#if JOIN(PAS, TED)\nint pasted;\n#endif\n",
            "SAME(\n",
            "#ifdef IN_ARGUMENT\nint in_argument;\n#endif\n) SAME\n#ifdef BEFORE_ARGUMENTS\n(int a;)\n#else\n()\n#endif\n",
            "#pragma pack(1)\n#ifdef LATE\nint late = __COUNTER__;\n#endif\n#ifdef PASTED\nint again;\n#endif\n",
        ];
        let text: String = parts.iter().enumerate().map(|(index, part)| filler(index) + part).collect();
        let (loader, options, paths) = (MemoryLoader::new().with("a.h", text), Options::default(), ["a.h".into()]);
        on_large_stack(|| {
            let (plain, checkpoints) = Reader::survey(&paths, &options, &loader).ok().unwrap();
            assert!(checkpoints.before(&["LATE"]).is_some_and(|state| state.output.len() > 7000));
            let spelled = |reader: Reader<'_>| {
                let header = reader.finish();
                spell(&header.survey.tokens, &header.names)
            };
            let plain = spelled(plain);
            for name in ["EARLY", "PASTED", "IN_ARGUMENT", "BEFORE_ARGUMENTS", "LATE"] {
                let defines = BTreeMap::from([(name.to_owned(), 1)]);
                let [resumed, afresh] = [&checkpoints, &Checkpoints::default()]
                    .map(|from| spelled(Reader::survey_with(&defines, from, &paths, &options, &loader).ok().unwrap()));
                assert!(resumed == afresh && resumed != plain, "{name}");
            }
        });
    }
}
