//! Benchmarks of `lockstep-params`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::Bench;
pub(super) use crate::checks::params::ParamsOptions;
use crate::checks::params::megengine::{Checkout, NEWEST};
use crate::checks::recipes::megengine::{BUILD, Project};
use crate::tools;

/// As many params as MegEngine has.
const USUAL_PARAMS: usize = 120;

pub(super) fn run(bench: &Bench<'_>, options: &ParamsOptions) {
    if let Some(checkout) = options.checkout() {
        bench.group("params/megengine", || beside_scripts(bench, &checkout));
    }
    bench.group("params/scale", || scale(bench));
}

/// The whole recipe, which also checks the layouts and lists an enum, against the nine script runs of a build.
fn beside_scripts(bench: &Bench<'_>, checkout: &Checkout<'_>) -> Result<()> {
    let project = Project::new(checkout, &checkout.descriptions(NEWEST)?)?;
    let ours = || {
        let outputs = BUILD.iter().map(|(path, _)| project.root().join(path));
        outputs.filter(|path| path.exists()).try_for_each(fs::remove_file)?;
        let mut command = bench.lockstep();
        command.arg("codegen").current_dir(project.root());
        Ok(command)
    };
    let peer = || Ok(project.scripts(&BUILD));
    bench.compare(&format!("codegen, the nine files of MegEngine {NEWEST}"), &ours, &[("its scripts", &peer)])
}

fn scale(bench: &Bench<'_>) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (name, count) in [("usual.py", USUAL_PARAMS), ("tenfold.py", 10 * USUAL_PARAMS)] {
        fs::write(folder.path().join(name), (0..count).map(description).collect::<String>())?;
        tools::run(&mut afresh(bench.lockstep(), "check-params", &[name, "--update"], folder.path())?)?;
    }
    for target in ["c++", "cpp-structs", "python-structs", "rust-structs", "pybind11", "json"] {
        let on = |input| afresh(bench.lockstep(), "params", &["-t", target, input, "-o", "out"], folder.path());
        bench.scale(&format!("-t {target}, {USUAL_PARAMS} params"), &|| on("usual.py"), &|| on("tenfold.py"))?;
    }
    let on = |input| afresh(bench.lockstep(), "check-params", &[input], folder.path());
    bench.scale(&format!("check-params, {USUAL_PARAMS} params"), &|| on("usual.py"), &|| on("tenfold.py"))
}

fn description(number: usize) -> String {
    format!(
        "(pdef('Op{number}', 'An operator with as many members as a usual one.')\n\
         .add_enum('Mode', Doc('FIRST = 0', 'the usual mode'), 'SECOND = 1', 'THIRD = 2', 'FOURTH = 3')\n\
         .add_enum_alias('Format', 'Op0', 'Mode', default=1)\n\
         .add_fields('uint32', Doc('pad', 'zeros on each side'), 0, Doc('stride', 'the step between windows'), 1)\n\
         .add_fields('float32', 'scale', '1e-4f'))\n"
    )
}

/// A command whose output is not there yet, so that it has to be written.
fn afresh(mut program: Command, first: &str, arguments: &[&str], folder: &Path) -> Result<Command> {
    if folder.join("out").exists() {
        fs::remove_file(folder.join("out"))?;
    }
    program.arg(first).args(arguments).current_dir(folder);
    Ok(program)
}
