//! Seeded random edits, judged from the headers by `check-header` and from two debug builds by abidiff.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::edits::{EDITS, Piece, Random};
use super::findings;
use crate::tools;

const PIECES: usize = 200;
/// The bits of abidiff's exit status that mean that it failed.
const ABIDIFF_ERRORS: i32 = 3;

/// Every change that abidiff reports, and not only those that it calls incompatible, is a break or is deliberate.
pub(super) fn agrees(seeds: u64) -> Result<String> {
    let [mut shared, mut excepted, mut ours_alone] = [0; 3];
    for seed in 0..seeds {
        let (folder, mut random) = (tempfile::tempdir()?, Random(seed));
        let old: Vec<_> = (0..PIECES).map(|_| Piece::new(&mut random)).collect();
        let mut new = old.clone();
        new.iter_mut().zip(EDITS.iter().cycle()).for_each(|(piece, edit)| (edit.apply)(piece, &mut random));
        build(folder.path(), "old", &old)?;
        build(folder.path(), "new", &new)?;
        let (theirs, ours) = (changed_for_abidiff(folder.path())?, broken_for_lockstep(folder.path())?);
        for (number, edit) in (0..PIECES).zip(EDITS.iter().cycle()) {
            let (is_changed, is_break) = (theirs.contains(&number), ours.contains(&number));
            let [before, after] = [&old, &new].map(|pieces| pieces[number].text(number)[0].clone());
            let is_right = if edit.is_deliberate || before == after { !is_break } else { is_break || !is_changed };
            ensure!(
                is_right,
                "seed {seed}, {}: abidiff {is_changed}, lockstep {is_break}\n{before}\n{after}",
                edit.name
            );
            shared += usize::from(is_changed && is_break);
            excepted += usize::from(is_changed && !is_break);
            ours_alone += usize::from(!is_changed && is_break);
        }
    }
    ensure!(shared > 0, "abidiff's report was not understood");
    Ok(format!(
        "of {} edits, {shared} are changes for abidiff and breaks here, {excepted} are deliberate exceptions, \
         and {ours_alone} are breaks only here",
        seeds as usize * PIECES
    ))
}

fn build(folder: &Path, name: &str, pieces: &[Piece]) -> Result<()> {
    let (header, source): (String, String) =
        pieces.iter().enumerate().map(|(number, piece)| piece.text(number).into()).unzip();
    fs::write(folder.join(format!("{name}.h")), header)?;
    fs::write(folder.join(format!("{name}.c")), format!("#include \"{name}.h\"\n{source}"))?;
    let mut gcc = tools::program("gcc", "gcc")?;
    gcc.args(["-g", "-shared", "-fPIC", "-o", &format!("{name}.so"), &format!("{name}.c")]);
    tools::run(gcc.current_dir(folder)).map(drop)
}

fn changed_for_abidiff(folder: &Path) -> Result<BTreeSet<usize>> {
    let mut abidiff = tools::program("abidiff", "abigail-tools")?;
    let output = abidiff.args(["--redundant", "old.so", "new.so"]).current_dir(folder).output()?;
    ensure!(output.status.code().is_some_and(|code| code & ABIDIFF_ERRORS == 0), "abidiff failed: {output:?}");
    let report = String::from_utf8(output.stdout)?;
    Ok(report.lines().filter(|line| line.contains("[C]") || line.contains("[D]")).filter_map(piece_named).collect())
}

fn broken_for_lockstep(folder: &Path) -> Result<BTreeSet<usize>> {
    let found = findings(tools::lockstep().args(["check-header", "new.h", "--against", "old.h"]).current_dir(folder))?;
    Ok(found.iter().filter(|finding| finding.is_break()).filter_map(|finding| piece_named(&finding.message)).collect())
}

fn piece_named(text: &str) -> Option<usize> {
    text.split("_p").skip(1).find_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok())
}
