//! Benchmarks of `lockstep-params`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::Bench;
pub(super) use crate::conformance::params::ParamsOptions;
use crate::conformance::params::megengine::{Checkout, LAST_FOR_SCRIPT};
use crate::tools;

/// As many params as MegEngine has.
const USUAL_PARAMS: usize = 120;

pub(super) fn run(bench: &Bench<'_>, options: &ParamsOptions) {
    if let Some(checkout) = options.checkout() {
        bench.group("params/script", || beside_script(bench, &checkout));
    }
    bench.group("params/scale", || scale(bench));
}

fn beside_script(bench: &Bench<'_>, checkout: &Checkout<'_>) -> Result<()> {
    let (folder, python) = (tempfile::tempdir()?, tools::python("3.11")?);
    checkout.write_script(folder.path())?;
    let usual = checkout.descriptions(LAST_FOR_SCRIPT)?.concat();
    let renamed = (1..10).map(|copy| {
        usual.replace("pdef('", &format!("pdef('Copy{copy}")).replace("pdef(\"", &format!("pdef(\"Copy{copy}"))
    });
    fs::write(folder.path().join("tenfold.py"), usual.clone() + &renamed.collect::<String>())?;
    fs::write(folder.path().join("usual.py"), usual)?;
    for (target, input, times) in [("c++", "usual.py", ""), ("py", "usual.py", ""), ("c++", "tenfold.py", " ten times")]
    {
        let arguments = ["-t", target, input, "out"];
        let ours = || afresh(bench.lockstep(), "params", &arguments, folder.path());
        let peer = || afresh(Command::new(&python), "gen_op_defs.py", &arguments, folder.path());
        let label = format!("-t {target}, MegEngine {LAST_FOR_SCRIPT}{times}");
        bench.compare(&label, &ours, &[("gen_op_defs.py", &peer)])?;
    }
    Ok(())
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
