//! How much input is accepted. The manual's "Limits" section lists the same numbers.

/// Includes within includes.
pub(crate) const INCLUDE_DEPTH: usize = 200;
/// Files entered, counting each time that one is.
pub(crate) const INCLUDES: usize = 100_000;
/// Text read, counting each time that a file is entered.
pub(crate) const TEXT_BYTES: usize = 128 << 20;
/// Tokens read from files, and tokens handed to the parser.
pub(crate) const TOKENS: usize = 16_000_000;
/// Tokens moved in expanding one use of a macro.
pub(crate) const TOKENS_PER_EXPANSION: usize = 1_000_000;
/// Tokens moved in expanding all macros.
pub(crate) const EXPANDED_TOKENS: usize = 30_000_000;
/// Text of literals that is decoded. A string that macros repeat counts once.
pub(crate) const LITERAL_BYTES: usize = 64 << 20;
/// Brackets, declarators, records, operators and macro arguments within one another.
pub const NESTING: usize = 256;
/// Pointers, arrays, functions and parameters in one type, not counting those behind a typedef name.
pub(crate) const TYPE_PARTS: usize = 4096;
/// The same, over all declarations.
pub(crate) const TOTAL_TYPE_PARTS: usize = 16_000_000;
/// Steps in deciding whether two declarations of a name agree. Past it they are taken to.
pub(crate) const COMPARISON_STEPS: usize = 1000;
/// The size of one type.
pub(crate) const OBJECT_BYTES: u64 = 1 << 56;
/// Errors reported in one run.
pub const ERRORS: usize = 20;
