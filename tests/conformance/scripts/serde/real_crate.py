"""Runs an expression for some types of a published crate, from inside a copy of it, where private ones can be named."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A struct or an enum at the top of a file, without type parameters.
ITEM = re.compile(
    r"^((?:(?:#\[|//|\s|\)|\]).*\n)+)(?:pub(?:\(\w+\))? )?(?:struct|enum) (\w+)\b(?!<)(.*\n(?:\n? .*\n)*)", re.MULTILINE
)
SUPPORT = """
#[doc(hidden)] pub struct Probe(pub &'static str, pub fn(&str) -> ::std::result::Result<String, String>);
inventory::collect!(Probe);
"""
MAIN = """
fn main() {
    for line in std::io::stdin().lines() {
        let (name, given): (String, String) = probe_json::from_str(&line.unwrap()).unwrap();
        let probe = inventory::iter::<LIBRARY::Probe>.into_iter().find(|probe| probe.0 == name);
        println!("{}", probe_json::json!(probe.map(|probe| probe.1(&given))));
    }
}
"""
DEPENDENCIES = """
[dependencies.inventory]
version = "0.3"
[dependencies.probe_json]
package = "serde_json"
version = "1"
[[bin]]
name = "probe"
path = "probe.rs"
[workspace]
"""


@dataclass(frozen=True)
class Item:
    file: Path
    name: str
    attributes: str
    body: str

    @property
    def key(self) -> str:
        return f"{self.file}:{self.name}"


def items(crate: Path) -> list[Item]:
    files = sorted(crate.glob("src/**/*.rs"))
    return [
        Item(it.relative_to(crate), found[2], found[1], found[3])
        for it in files
        for found in ITEM.finditer(it.read_text())
    ]


class Probes:
    """`body` gives a `Result<String, String>` for the type `T`, from the text `given`."""

    def __init__(self, crate: Path, features: str, copies: Path, probed: set[Item], body: str) -> None:
        manifest = (crate / "Cargo.toml").read_text()
        name = re.findall(r'^name = "(.*)"', manifest, re.MULTILINE)[0]
        copy = copies / name
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(crate, copy, ignore=shutil.ignore_patterns("Cargo.lock"))
        json_crate = "serde_json" if "[dependencies.serde_json]" in manifest else "probe_json"
        added = (
            DEPENDENCIES if json_crate == "probe_json" else re.sub(r"\[dependencies.probe_json[^[]*", "", DEPENDENCIES)
        )
        # Its tests and examples may need what is not published.
        (copy / "Cargo.toml").write_text(
            re.sub(r"\n\[(target\..*)?dev-dependencies(.*\n)+?(?=\n|$)", "", manifest) + added
        )
        main = MAIN.replace("LIBRARY", name.replace("-", "_"))
        (copy / "probe.rs").write_text(main.replace("probe_json", json_crate))
        for item in sorted(probed, key=lambda it: it.key):
            conditions = "".join(re.findall(r"^#\[cfg\(.*\)\]$", item.attributes, re.MULTILINE))
            probe = f'crate::Probe("{item.key}", |given| {{ type T = {item.name}; {body} }})'
            with (copy / item.file).open("a") as file:
                print(f"\n{conditions} inventory::submit! {{ {probe} }}", file=file)
        with (copy / "src/lib.rs").open("a") as file:
            file.write(SUPPORT)
        build = ["cargo", "rustc", "--quiet", "--bin=probe", "--no-default-features", f"--features={features}"]
        settings = ["--config=profile.dev.debug=false", "--config=profile.dev.incremental=false"]
        lenient = "--config=build.rustflags=['--cap-lints=allow']"
        subprocess.run([*build, *settings, lenient, f"--target-dir={copies / 'target'}"], cwd=copy, check=True)
        program = copies / "target/debug/probe"
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, item: Item, given: str = "") -> dict[str, Any] | None:
        """`Ok` or `Err` with a text, or None if the build does not have the type."""
        assert self.process.stdin and self.process.stdout
        print(json.dumps([item.key, given]), file=self.process.stdin, flush=True)
        answer: dict[str, Any] | None = json.loads(self.process.stdout.readline())
        return answer
