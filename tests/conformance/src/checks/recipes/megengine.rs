//! `examples/megengine`, beside the scripts of MegEngine's newest release.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;
use tempfile::TempDir;

use super::{codegen, with_recipe, write};
use crate::checks::params::megengine::{Checkout, FILES, NEWEST};
use crate::tools;

const SCRIPTS: [&str; 4] = ["gen_param_defs", "gen_flatbuffers_schema", "gen_flatbuffers_converter", "gen_tablegen"];

/// Each file of MegEngine's build, and the call with which its CMake files make it.
pub(crate) const BUILD: [(&str, &str); 9] = [
    ("dnn/include/megdnn/opr_param_defs.h", "gen_param_defs.py $DNN"),
    ("dnn/include/megdnn/opr_param_json.h", "gen_param_defs.py $DNN unused.log --write-cppjson"),
    ("dnn/src/common/opr_param_defs_enumv.cuh", "gen_param_defs.py --enumv $DNN"),
    ("src/opr/include/megbrain/opr/param_defs.h", "gen_param_defs.py $MGB"),
    ("src/serialization/impl/opr_param_defs.fbs", "gen_flatbuffers_schema.py $DNN"),
    ("src/serialization/impl/mgb_opr_param_defs.fbs", "gen_flatbuffers_schema.py $MGB"),
    ("src/genfiles/opr_param_defs_converter.inl", "gen_flatbuffers_converter.py $DNN"),
    ("src/genfiles/mgb_opr_param_defs_converter.inl", "gen_flatbuffers_converter.py $MGB"),
    ("src/core/include/megbrain/ir/param_defs.td", "gen_tablegen.py both.py"),
];
const ENUM_ITEMS: (&str, &str) =
    ("src/genfiles/elemwise_modes.txt", "gen_param_defs.py --write-enum-items Elemwise:Mode $DNN");
const DTYPES: &str = "src/serialization/impl/dtype.fbs";

/// Two descriptions, with the recipe and the scripts around them.
pub(crate) struct Project {
    folder: TempDir,
    python: PathBuf,
}

impl Project {
    pub(crate) fn new(checkout: &Checkout<'_>, descriptions: &[String]) -> Result<Project> {
        let folder = with_recipe("megengine")?;
        for path in SCRIPTS.map(|script| format!("dnn/scripts/{script}.py")).iter().map(String::as_str).chain([DTYPES])
        {
            write(&folder.path().join(path), &checkout.file(NEWEST, path)?)?;
        }
        FILES.iter().zip(descriptions).try_for_each(|(path, text)| write(&folder.path().join(path), text))?;
        write(&folder.path().join("both.py"), &descriptions.concat())?;
        Ok(Project { folder, python: tools::python("3.12")? })
    }

    pub(crate) fn root(&self) -> &Path {
        self.folder.path()
    }

    /// Runs the calls one after another. Each writes `theirs-N`, by its place in the list.
    pub(crate) fn scripts(&self, calls: &[(&str, &str)]) -> Command {
        let line =
            |(index, (_, call)): (usize, &(&str, &str))| format!("\"$PYTHON\" dnn/scripts/{call} theirs-{index}\n");
        let mut shell = Command::new("sh");
        shell.arg("-ec").arg(calls.iter().enumerate().map(line).collect::<String>()).current_dir(self.root());
        shell.env("PYTHON", &self.python).env("DNN", FILES[0]).env("MGB", FILES[1]);
        shell
    }

    fn compare(&self) -> Result<()> {
        let calls = [&BUILD[..], &[ENUM_ITEMS]].concat();
        tools::run(&mut self.scripts(&calls))?;
        tools::run(&mut codegen(self.root()))?;
        for (index, (path, _)) in calls.iter().enumerate() {
            let theirs = fs::read_to_string(self.root().join(format!("theirs-{index}")))?;
            let ours = fs::read_to_string(self.root().join(path))?;
            compare_texts(&theirs, &ours).with_context(|| format!("{path} differs"))?;
        }
        flatc(self.root())
    }
}

/// Every distinct pair of descriptions among the tags, and our own sample.
pub(super) fn compare_releases(checkout: &Checkout<'_>) -> Result<String> {
    let (tags, mut seen) = (checkout.tags_until(NEWEST)?, HashSet::new());
    for tag in &tags {
        let descriptions = checkout.descriptions(tag)?;
        if seen.insert(descriptions.clone()) {
            Project::new(checkout, &descriptions)?.compare().with_context(|| format!("at {tag}"))?;
        }
    }
    let sample = FILES.iter().map(|path| fs::read_to_string(sample().join(path))).collect::<Result<Vec<_>, _>>()?;
    Project::new(checkout, &sample)?.compare().context("for the sample")?;
    let (files, tags, distinct) = (BUILD.len() + 1, tags.len(), seen.len());
    Ok(format!(
        "{files} files have the scripts' tokens and docs at {tags} tags ({distinct} distinct), and flatc accepts them"
    ))
}

fn sample() -> PathBuf {
    tools::repository().join("tests/cases/recipes/megengine")
}

pub(super) fn flatc_accepts_the_sample() -> Result<String> {
    let folder = with_recipe("megengine")?;
    tools::copy(&sample(), folder.path())?;
    write(&folder.path().join(DTYPES), "namespace mgb.serialization.fbs;\nenum DTypeEnum : byte { Float32, Byte }\n")?;
    tools::run(&mut codegen(folder.path()))?;
    flatc(folder.path()).map(|()| "flatc accepts both schemas".to_owned())
}

fn flatc(root: &Path) -> Result<()> {
    let mut flatc = tools::program("flatc", "flatbuffers-compiler")?;
    let schemas = BUILD.iter().map(|(path, _)| path).filter(|path| path.ends_with(".fbs"));
    tools::run(flatc.args(["--cpp", "-o", "flatc"]).args(schemas).current_dir(root)).map(drop)
}

/// The code must be the same tokens, and the words of their doc comments must be among ours, in order.
fn compare_texts(theirs: &str, ours: &str) -> Result<()> {
    let ((their_code, their_docs), (our_code, our_docs)) = (split(theirs), split(ours));
    let same = their_code.iter().zip(&our_code).take_while(|(theirs, ours)| theirs == ours).count();
    let around = |code: &[&str]| code[same.saturating_sub(10)..code.len().min(same + 5)].join(" ");
    ensure!(their_code == our_code, "expected `{}`, found `{}`", around(&their_code), around(&our_code));
    let mut our_docs = our_docs.iter();
    let lost = their_docs.iter().position(|word| !our_docs.any(|ours| ours == word));
    ensure!(
        lost.is_none(),
        "the doc that ends in {:?} is missing",
        &their_docs[lost.unwrap_or(0).saturating_sub(8)..=lost.unwrap_or(0)]
    );
    Ok(())
}

/// The tokens of the code, and the words of the doc comments.
fn split(text: &str) -> (Vec<&str>, Vec<&str>) {
    let token = Regex::new(r#"//.*|(?s:/\*.*?\*/)|"(?:\\.|[^"\\])*"|[\w.]+|::|<<|->|\S"#).expect("it is valid");
    let (comments, code): (Vec<&str>, _) = token
        .find_iter(text)
        .map(|token| token.as_str())
        .partition(|token| token.starts_with("//") || token.starts_with("/*"));
    let docs =
        comments.into_iter().filter(|comment| ["///", "//!", "/*!"].iter().any(|mark| comment.starts_with(mark)));
    // The scripts also wrap at hyphens and inside long words, so only letters and digits can be compared.
    (code, docs.flat_map(|doc| doc.split(|c: char| !c.is_alphanumeric())).filter(|word| !word.is_empty()).collect())
}
