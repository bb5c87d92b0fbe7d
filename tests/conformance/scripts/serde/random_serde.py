"""Judges seeded edits of serde types with Lockstep, and then with the real crates in five encodings.

Usage: random_serde.py LOCKSTEP COUNT BUILD_DIR [FIRST_SEED]

It fails if a break passes, if a version that cannot read its own data passes, if a witness shows no break, or if the
pydantic models of a version do not read and write its JSON.
"""

import copy
import json
import random
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import pydantic
from serde_edits import EDITS, Editor, compiles
from serde_types import Enum, Items, Maker, Type, records, shown, source, value

ENCODINGS = ("json", "msgpack", "msgpack-named", "bincode", "postcard")
WAYS = {"backward": ("old", "new"), "forward": ("new", "old")}
SAMPLES = 12
MANIFEST = """\
[package]
name = "oracle"
edition = "2021"

[dependencies]
bincode = "=1.3.3"
erased-serde = "0.4"
postcard = { version = "1.1", default-features = false, features = ["use-std"] }
rmp-serde = "1.3"
serde = { version = "1", features = ["derive"] }
serde_json = { version = "1", features = ["preserve_order"] }
serde_repr = "0.1"

[profile.dev]
debug = false
debug-assertions = false
incremental = false
panic = "abort"

[workspace]
"""


@dataclass
class Pair:
    name: str
    versions: dict[str, Items]
    edits: list[str]
    renamed: set[int]


def make_pair(seed: int) -> Pair:
    make = Maker(random.Random(seed))
    editor, edits = Editor(make.module(), make), []

    def edit() -> str:
        while True:
            before, chosen = copy.deepcopy(editor.items), make.rng.choice(EDITS)
            if chosen(editor) and editor.items != before and compiles(editor.items):
                return chosen.__name__
            editor.items = before

    # An earlier edit gives the old version what no fresh module has, such as a flattened field.
    if make.rng.random() < 0.5:
        edit()
    old, editor.renamed = copy.deepcopy(editor.items), set()
    edits = [edit() for _ in range(make.rng.choice([1, 1, 1, 2]))]
    return Pair(f"seed{seed}", {"old": old, "new": editor.items}, edits, editor.renamed)


class Oracle:
    """One program with every version in it."""

    def __init__(self, pairs: list[Pair], folder: Path) -> None:
        (folder / "src").mkdir(parents=True, exist_ok=True)
        modules, arms = [f"const SAMPLES: usize = {SAMPLES};"], []
        for pair in pairs:
            for side, items in pair.versions.items():
                name, rng = f"{pair.name}_{side}", random.Random(pair.name)
                samples = ", ".join(f"Box::new({value(items, Type('Doc'), rng)})" for _ in range(SAMPLES))
                (folder / f"{name}.rs").write_text(source(items))
                modules.append(f"mod {name} {{ use super::{{Show, Value, record}};\n{source(items)}{shown(items)}")
                modules.append(f"pub fn version() -> super::Version {{ super::version([{samples}]) }} }}")
                arms.append(f'"{name}" => {name}::version(),')
        chooser = ["fn version_named(name: &str) -> Version { match name {", *arms, "_ => unreachable!() } }"]
        files = {
            "src/versions.rs": "\n".join(modules + chooser),
            "src/main.rs": Path(__file__).with_name("oracle.rs").read_text(),
            "Cargo.toml": MANIFEST,
        }
        for name, text in files.items():
            # Cargo goes by the time of a file.
            if not (folder / name).exists() or (folder / name).read_text() != text:
                (folder / name).write_text(text)
        subprocess.run(["cargo", "build", "--quiet", "--target-dir", "target"], cwd=folder, check=True)
        program = folder / "target/debug/oracle"
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, ask: str, module: str, encoding: str, given: Any = None) -> Any:
        """The answer, or None if the library gave an error."""
        assert self.process.stdin and self.process.stdout
        question = {"ask": ask, "module": module, "encoding": encoding, "given": given}
        print(json.dumps(question), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline()).get("ok")


def fields_of(record: dict[str, Any]) -> dict[int, Any]:
    """A field with the id 0 only groups others, or wraps one value."""
    fields: dict[int, Any] = {}
    for id, held in record["fields"]:
        fields |= fields_of(held) if id == 0 and isinstance(held, dict) and held["variant"] == 0 else {id: held}
    return fields


def unwrapped(meaning: Any) -> Any:
    if isinstance(meaning, dict) and meaning["variant"] == 0 and list(fields_of(meaning)) == [0]:
        return unwrapped(fields_of(meaning)[0])
    return meaning


def caught_variants(writer: Items, reader: Items) -> set[int]:
    """The variants that the reader lacks, and asks to have read as its `other` one."""
    known = {it.id for it in records(reader)}
    fallbacks = {it.id for it in records(reader) if "other" in it.options}
    enums = [it for it in writer.values() if isinstance(it, Enum) and fallbacks & {arm.id for arm in it.variants}]
    return {variant.id for enum in enums for variant in enum.variants} - known


def keeps(meant: Any, read: Any, may_drop: bool, passed_over: set[int]) -> bool:
    """Whether `read` holds what was meant. Old code may drop a field that is new to it."""
    meant, read = unwrapped(meant), unwrapped(read)
    if isinstance(meant, list) and isinstance(read, list):
        same = len(meant) == len(read)
        return same and all(keeps(*items, may_drop, passed_over) for items in zip(meant, read, strict=True))
    if isinstance(meant, dict) and isinstance(read, dict):
        if meant["variant"] in passed_over:
            return True
        found = fields_of(read)
        return meant["variant"] == read["variant"] and all(
            id in passed_over or (keeps(held, found[id], may_drop, passed_over) if id in found else may_drop)
            for id, held in fields_of(meant).items()
        )
    return bool(meant == read and isinstance(meant, bool) == isinstance(read, bool))


class Judge:
    def __init__(self, lockstep: str, folder: Path, oracle: Oracle) -> None:
        self.lockstep, self.folder, self.oracle = lockstep, folder, oracle
        self.counts: Counter[str] = Counter()
        self.faults: list[str] = []

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.lockstep, *arguments], cwd=self.folder, capture_output=True, text=True)

    def failures(self, new: str, old: str, *options: str) -> list[dict[str, Any]]:
        done = self.run("check-schema", new, "--against", old, "--only", "Doc", "--format", "json", *options)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        report = json.loads(done.stdout)
        # What the old version could not store either is a warning.
        warned = [{"rule": it["code"], **it} for it in report["diagnostics"] if it["code"] == "not-encodable"]
        return [it for it in report["findings"] if it["bump"] in ("major", "refused")] + warned

    def own_data(self, module: str, encoding: str) -> list[Any] | None:
        """The bytes of each sample with what their own version reads, unless it cannot store one of them."""
        stored = self.oracle.ask("samples", module, encoding)
        read = [None if data is None else self.oracle.ask("read", module, encoding, data) for data in stored]
        return None if None in read else list(zip(stored, read, strict=True))

    def direction(self, pair: Pair, encoding: str, way: str) -> None:
        writer, reader = (f"{pair.name}_{side}" for side in WAYS[way])
        label = f"{pair.name} ({', '.join(pair.edits)}), {encoding}, {way}"
        data = "written" if len(pair.name + way + encoding) % 2 else "accepted"
        options = ["--encoding", encoding, "--compatibility", way, "--data", data]
        failures = self.failures(f"{pair.name}_new.rs", f"{pair.name}_old.rs", *options)
        own = {module: self.own_data(module, encoding) for module in (writer, reader)}
        is_unencodable = any(it["rule"] == "not-encodable" for it in failures)
        if own[f"{pair.name}_new"] is None and not is_unencodable:
            self.faults.append(f"{label}: the new version cannot read its own data, and no finding says so")
        if (samples := own[writer]) is None or own[reader] is None or is_unencodable:
            self.counts["unencodable"] += 1
            if way == "backward" and own[f"{pair.name}_new"]:
                for found in (it for it in failures if it["rule"] == "not-encodable"):
                    print(f"stored all the same: {label}: {found['message']}", file=sys.stderr)
            return

        def is_kept(data: list[int], meant: Any, passed_over: set[int]) -> bool:
            read = self.oracle.ask("read", reader, encoding, data)
            return read is not None and keeps(meant, read, way == "forward", passed_over)

        fields = [it for record in records(pair.versions[WAYS[way][0]]) for it in record.fields]
        passed_over = {it.id for it in fields if not it.is_stored()}
        if way == "forward" and encoding in ("json", "msgpack-named"):
            passed_over |= pair.renamed
        if way == "forward":
            passed_over |= caught_variants(pair.versions["new"], pair.versions["old"])
        breaks = not all(is_kept(data, meant, passed_over) for data, meant in samples)
        if breaks and not failures:
            self.faults.append(f"{label}: a break passes")
        is_shown = False
        for witness in (it["witness"] for it in failures if it["witness"]):
            stored = self.oracle.ask("store", writer, encoding, witness["document"])
            meant = None if stored is None else self.oracle.ask("read", writer, encoding, stored)
            if meant is None or is_kept(stored, meant, set()):
                self.faults.append(f"{label}: the witness {json.dumps(witness['document'])} shows no break")
            self.counts[f"witnesses in {encoding}"] += 1
            is_shown = True
        verdict = "witnessed" if is_shown else "broken" if breaks else "unconfirmed" if failures else "compatible"
        self.counts[verdict] += 1
        if failures and not is_shown:
            print(f"{verdict}: {label}: {failures[0]['message']}", file=sys.stderr)

    def twin(self, module: str) -> None:
        """The generated pydantic models read the JSON that Rust writes, and write JSON that means the same to Rust."""
        samples = self.own_data(module, "json")
        if not samples or self.run("schema", f"{module}.rs", "-t", "pydantic", "-o", f"{module}.py").returncode:
            self.counts["not generated"] += 1
            return
        models = sys.modules[module] = ModuleType(module)
        exec((self.folder / f"{module}.py").read_text(), vars(models))
        for data, meant in samples:
            try:
                written = models.Doc.model_validate_json(bytes(data)).model_dump_json()
            except pydantic.ValidationError as error:
                written = str(error)
            if self.oracle.ask("read", module, "json", list(written.encode())) != meant:
                self.faults.append(f"{module}: pydantic makes {written} of {bytes(data).decode()}")
                break
        self.counts["generated"] += 1


def main() -> int:
    lockstep, count, folder = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
    first = int(sys.argv[4]) if len(sys.argv) > 4 else 0
    pairs = [make_pair(seed) for seed in range(first, first + count)]
    judge = Judge(lockstep, folder, Oracle(pairs, folder))
    for pair in pairs:
        for encoding in ENCODINGS:
            for way in WAYS:
                judge.direction(pair, encoding, way)
        judge.twin(f"{pair.name}_new")
    counts = judge.counts
    judge.faults += [f"no witness in {it} was tried" for it in ENCODINGS if not counts[f"witnesses in {it}"]]
    for fault in judge.faults:
        print(fault)
    print(
        f"{count} edits: {counts['compatible']} verdicts are compatible, {counts['witnessed']} breaks have a confirmed "
        f"witness, {counts['broken']} are shown by a sample and {counts['unconfirmed']} by neither, and in "
        f"{counts['unencodable']} a version cannot be stored. pydantic reads and writes {counts['generated']} "
        f"versions, and {counts['not generated']} are not generated"
    )
    return 1 if judge.faults else 0


if __name__ == "__main__":
    sys.exit(main())
