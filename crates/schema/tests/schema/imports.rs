//! Types that come from other files.

use std::path::Path;

use lockstep_core::{MemoryLoader, Result};
use lockstep_schema::{LoadOptions, Schema};

use crate::{against_lock, gaps, parts, rules};

const SHARED: &str = "
from dataclasses import dataclass
from enum import IntEnum
class Kind(IntEnum):
    A = 1
@dataclass
class Base:
    kind: Kind = Kind.A
@dataclass
class Unused:
    x: object.nonsense
";

fn load_with(files: &[(&str, &str)], options: &LoadOptions) -> Result<Schema> {
    let loader = files.iter().fold(MemoryLoader::new(), |loader, (path, text)| loader.with(path, *text));
    Schema::load(&loader, Path::new(files[0].0), options)
}

fn load(files: &[(&str, &str)]) -> Result<Schema> {
    load_with(files, &LoadOptions::default())
}

fn user(import: &str, ty: &str) -> String {
    format!("import dataclasses\n{import}\n@dataclasses.dataclass\nclass A:\n    x: {ty}\n")
}

#[test]
fn every_form_of_import_brings_only_the_types_that_are_used() {
    for (import, ty) in [
        ("from shared import Base", "Base"),
        ("from .shared import Base as B", "B"),
        ("from . import shared", "shared.Base"),
        ("from ..sub.shared import *", "Base"),
        ("import pkg.sub.shared", "pkg.sub.shared.Base"),
        ("from pkg.sub import shared as s", "'s.Base'"),
        ("from pkg import Base", "Base"),
        ("from repo.pkg.sub.shared import Base", "Base"),
        ("import typing\nif typing.TYPE_CHECKING:\n    from .shared import Base", "'Base'"),
    ] {
        let schema = load(&[
            ("repo/pkg/sub/schema.py", &user(import, ty)),
            ("repo/pkg/sub/shared.py", SHARED),
            ("repo/pkg/__init__.py", "from .sub.shared import Base"),
        ])
        .unwrap_or_else(|errors| panic!("{import}: {errors}"));
        assert!(schema.model().types.keys().eq(["A", "Base", "Kind"]), "{import}");
        assert_eq!(parts(&schema, "Base"), ["kind: Kind = 1"]);
    }
}

#[test]
fn a_file_that_is_reached_in_two_ways_defines_its_types_once() {
    let main =
        user("from .shared import Base\nfrom pkg.shared import Base as Same\nfrom .back import B", "Base | Same | B");
    let back = "from dataclasses import dataclass\nimport pkg.schema\n@dataclass\nclass B:\n    a: 'pkg.schema.A'";
    let schema = load(&[("pkg/schema.py", &main), ("pkg/shared.py", SHARED), ("pkg/back.py", back)]).unwrap();
    assert_eq!(parts(&schema, "A"), ["x: Union[B, Base]"]);
}

#[test]
fn the_later_of_two_star_imports_wins() {
    let main = user("from a import *\nfrom b import *", "Id");
    let schema = load(&[("schema.py", &main), ("a.py", "Id = int"), ("b.py", "Id = str")]).unwrap();
    assert_eq!(parts(&schema, "A"), ["x: str"]);
}

#[test]
fn a_sibling_does_not_hide_the_standard_library() {
    let schema = load(&[("schema.py", &user("from typing import List", "List[int]")), ("typing.py", "syntax error")]);
    assert_eq!(parts(&schema.unwrap(), "A"), ["x: List[int]"]);
}

#[test]
fn the_python_path_and_an_old_copys_home_are_searched() {
    let main = user("from shared import Base", "Base");
    let files = [("old/schema.py", &*main), ("src/shared.py", SHARED)];
    assert_eq!(gaps(&load(&files).unwrap()), [("unresolved-import", 5)]);
    let (mut by_path, mut by_home) = (LoadOptions::default(), LoadOptions::default());
    by_path.python_path.push("src".into());
    by_home.copy_of = Some("src/schema.py".into());
    for options in [by_path, by_home] {
        assert!(load_with(&files, &options).unwrap().model().types.contains_key("Base"));
    }
}

#[test]
fn a_namespace_package_below_the_python_path_is_part_of_a_qualified_name() {
    let mut options = LoadOptions::default();
    options.python_path.push("src".into());
    let files = [("src/company/app/schema.py", &*user("", "int")), ("src/company/app/__init__.py", "")];
    assert_eq!(load(&files).unwrap().model().types["A"].qualname, "app.schema.A");
    assert_eq!(load_with(&files, &options).unwrap().model().types["A"].qualname, "company.app.schema.A");
}

#[test]
fn a_mistake_in_a_sibling_is_reported_there() {
    let found =
        load(&[("schema.py", &user("from shared import Base", "Base")), ("shared.py", "\nclass (")]).unwrap_err();
    assert!(
        found.iter().any(|error| error.file() == Some(Path::new("shared.py")) && error.line() == Some(2)),
        "{found}"
    );
}

#[test]
fn two_types_of_one_name_are_told_apart_by_their_modules() {
    let main = user("import shared\n@dataclasses.dataclass\nclass Base: ...", "shared.Base");
    let schema = load(&[("schema.py", &main), ("shared.py", SHARED)]).unwrap();
    assert!(schema.model().types.keys().eq(["A", "Kind", "schema.Base", "shared.Base"]));
    assert_eq!(parts(&schema, "A"), ["x: shared.Base"]);
}

#[test]
fn namesakes_are_followed_when_their_modules_are_renamed() {
    let version = |first: &str, second: &str| {
        let text = |field: &str| {
            format!("import pydantic\nclass A(pydantic.BaseModel):\n    {field}: int\nclass B(A): ...\nTop = A | B")
        };
        let loader =
            MemoryLoader::new().with(format!("app/{first}.py"), text("x")).with(format!("app/{second}.py"), text("y"));
        Schema::load(&loader, Path::new("app"), &LoadOptions::default()).unwrap()
    };
    assert_eq!(rules(&against_lock(&version("v1", "v2"), &version("_v1", "_v2"))), [""; 0]);
}

#[test]
fn an_import_cycle_ends() {
    let files =
        [("schema.py", &*user("from a import X", "X")), ("a.py", "from b import X"), ("b.py", "from a import X")];
    assert_eq!(gaps(&load(&files).unwrap()), [("unresolved-import", 5)]);
}
