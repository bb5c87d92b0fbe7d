//! Benchmarks of the reader of serde types.

use std::fs;

use anyhow::Result;

use super::Bench;
use crate::tools::{self, published_crate};

const NU_PROTOCOL: [&str; 2] = ["0.106.0", "0.106.1"];

pub(super) fn run(bench: &Bench<'_>) {
    bench.group("serde/check", || {
        let [old, new] = NU_PROTOCOL.map(|version| published_crate("nu-protocol", version));
        let (old, new, copy) = (old?, new?, tempfile::tempdir()?);
        let ours = || {
            let mut command = bench.lockstep();
            command.arg("check-schema").arg(&new).arg("--against").arg(&old);
            Ok(command)
        };
        tools::copy(&new, copy.path())?;
        tools::run(tools::cargo().arg("fetch").current_dir(&copy))?;
        let cargo_check = || {
            _ = fs::remove_dir_all(copy.path().join("target"));
            let mut command = tools::cargo();
            command.args(["check", "--quiet", "--target-dir", "target"]).current_dir(&copy);
            Ok(command)
        };
        bench.compare("two releases of nu-protocol", &ours, &[("a cold cargo check of one", &cargo_check)])
    });
    bench.group("serde/scale", || {
        let folder = tempfile::tempdir()?;
        let check = |count: usize| -> Result<_> {
            let [old, new] = ["old", "new"].map(|side| folder.path().join(format!("{side}{count}.rs")));
            if !new.exists() {
                fs::write(&old, types(count, "u16"))?;
                fs::write(&new, types(count, "u32"))?;
            }
            let mut command = bench.lockstep();
            command.arg("check-schema").arg(new).arg("--against").arg(old);
            command.args(["--encoding", "json", "--encoding", "postcard"]);
            Ok(command)
        };
        bench.scale("check-schema, 500 structs and enums that all widen", &|| check(250), &|| check(2500))
    });
}

/// Modules with a struct and an enum each. Each struct holds that of an earlier module.
fn types(count: usize, integer: &str) -> String {
    let mut text = String::new();
    for own in 0..count {
        let earlier = own / 2;
        text += &format!(
            "mod m{own} {{
    use serde::{{Deserialize, Serialize}};
    #[derive(Serialize, Deserialize)]
    pub struct Item{own} {{ id: {integer}, #[serde(default)] kinds: Vec<Kind{own}>, parent: Option<Box<super::m{earlier}::Item{earlier}>> }}
    #[derive(Serialize, Deserialize)]
    pub enum Kind{own} {{ Plain, Named(String), Sized {{ width: f32 }} }}
}}
"
        );
    }
    text
}
