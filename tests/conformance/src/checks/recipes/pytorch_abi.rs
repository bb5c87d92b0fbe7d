//! The guard of PyTorch's stable C ABI in `examples/pytorch`, from one release to the next.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Suite, with_recipe};
use crate::tools;

const LOCK: &str = "torch/csrc/inductor/aoti_torch/c/shim.yaml";

/// The parts of a wheel's `include` folder that `shim.h` reaches. A checkout has them at its root.
const HEADERS: [&str; 6] = [
    "torch/csrc/inductor/aoti_torch/c",
    "torch/csrc/stable",
    "torch/headeronly",
    "c10/util",
    "c10/macros",
    "ATen/cpu/vec",
];

/// Two releases, how many functions the later one adds, and the names that fail.
const UPGRADES: [(&str, &str, usize, &[&str]); 4] = [
    ("2.7.1", "2.8.0", 3, &[]),
    ("2.8.0", "2.9.1", 10, &[]),
    ("2.9.1", "2.13.0", 9, &[]),
    // A member function of the template loses an attribute. That is harmless, and only a reader can tell.
    ("2.13.0", "2.16.0", 13, &["c10_complex"]),
];

pub(super) fn run(suite: &Suite<'_>) {
    for (old, new, added, failing) in UPGRADES.into_iter().filter(|_| suite.full) {
        suite.check(&format!("recipes/torch-abi-{new}"), || {
            let folder = with_recipe("pytorch")?;
            let check = |flag: &str| {
                let mut check = tools::lockstep();
                check.args(["check", "stable-abi", flag]).current_dir(&folder);
                check
            };
            unpack(old, folder.path())?;
            tools::run(&mut check("--update"))?;
            unpack(new, folder.path())?;
            let report: Value = serde_json::from_slice(&check("--format=json").output()?.stdout)?;
            let findings = report["findings"].as_array().map_or(&[][..], Vec::as_slice);
            let found = findings.iter().filter(|finding| finding["rule"] == "c-function-added").count();
            let failed: Vec<_> = findings
                .iter()
                .filter(|it| it["bump"] == "major")
                .map(|it| it["message"].as_str().and_then(|message| message.split('`').nth(1)).unwrap_or_default())
                .collect();
            ensure!(found == added && failed == failing, "{found} functions were added, and {failed:?} failed");
            Ok(format!("against {old}, {added} functions are new, and {} names fail", failing.len()))
        });
    }
}

/// Replaces the headers, and keeps the lock.
fn unpack(release: &str, root: &Path) -> Result<()> {
    let include = tools::torch(release)?.join("torch/include");
    let lock = fs::read(root.join(LOCK)).ok();
    for part in HEADERS {
        if root.join(part).exists() {
            fs::remove_dir_all(root.join(part))?;
        }
        if include.join(part).exists() {
            tools::copy(&include.join(part), &root.join(part))?;
        }
    }
    Ok(lock.map_or(Ok(()), |lock| fs::write(root.join(LOCK), lock))?)
}
