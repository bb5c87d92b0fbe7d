//! Real packages of models, and their keys as their own libraries see them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Map, Value};

use super::{Suite, generate, script};
use crate::tools::{self, repository};

const LIBRARIES: [&str; 5] =
    ["attrs==25.4.0", "dataclasses-json==0.6.7", "mashumaro==3.23", "msgspec==0.23.0", "pydantic==2.11.7"];

/// What to install, and the module that holds its models.
type Package = (&'static str, &'static str);

const FEW: [Package; 3] =
    [("mcp==1.10.0", "mcp.types"), ("openai==1.99.9", "openai.types"), ("lsprotocol==2025.0.0", "lsprotocol.types")];
const MORE: [Package; 15] = [
    ("ag-ui-protocol==0.1.8", "ag_ui.core"),
    ("aiogram==3.21.0", "aiogram.types"),
    ("anthropic==0.60.0", "anthropic.types"),
    ("aws-lambda-powertools==3.18.0", "aws_lambda_powertools.utilities.parser.models"),
    ("cohere==5.16.1", "cohere.types"),
    ("dbt-common==1.27.1", "dbt_common.contracts"),
    ("fastapi==0.116.1", "fastapi.openapi.models"),
    ("geojson-pydantic==2.0.0", "geojson_pydantic"),
    ("google-genai==1.28.0", "google.genai.types"),
    ("hikari==2.3.5", "hikari.messages"),
    ("litestar==2.16.0", "litestar.openapi.spec"),
    ("mistralai==1.9.3", "mistralai.models"),
    ("ollama==0.5.1", "ollama"),
    ("openlineage-python==1.36.0", "openlineage.client.generated"),
    ("python-roborock==2.30.0", "roborock.containers"),
];

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("schema/keys-forms", || keys(&python(&FEW)?, &repository().join("tests/cases/libraries"), "forms"));
    for packages in [&FEW[..], if suite.full { &MORE } else { &[] }] {
        for (_, module) in packages {
            suite.check(&format!("schema/keys-{module}"), || {
                let python = python(packages)?;
                keys(&python, &site_packages(&python)?, module)
            });
        }
    }
}

fn python(packages: &[Package]) -> Result<PathBuf> {
    tools::virtualenv("3.12", &Vec::from_iter(packages.iter().map(|(name, _)| *name).chain(LIBRARIES)))
}

/// An interpreter that has the model libraries and openai, and the folder that they are in.
pub(crate) fn environment() -> Result<(PathBuf, PathBuf)> {
    let python = python(&FEW)?;
    site_packages(&python).map(|folder| (python, folder))
}

fn site_packages(python: &Path) -> Result<PathBuf> {
    let ask = "import sysconfig; print(sysconfig.get_path('purelib'))";
    Ok(tools::run(Command::new(python).args(["-c", ask]))?.trim().into())
}

fn keys(python: &Path, root: &Path, module: &str) -> Result<String> {
    let theirs = tools::run(Command::new(python).arg(script("model_oracle.py")).arg(root).arg(module))?;
    let mut theirs: Map<String, Value> = serde_json::from_str(&theirs)?;
    // pydantic keeps each use of a generic class among its module's names. The classes that inherit one are compared.
    theirs.retain(|name, _| !name.contains('['));
    let path = root.join(module.replace('.', "/"));
    let path = if path.is_dir() { path } else { path.with_extension("py") };
    let model: Value = serde_json::from_str(&generate(&path, &["json", "--python-path", &root.to_string_lossy()])?)?;
    let ours: HashMap<_, _> =
        items(&model["types"]).iter().filter_map(|it| Some((it["qualname"].as_str()?, it))).collect();
    let (mut unknown, mut wrong) = (0, Vec::new());
    for (name, expected) in &theirs {
        let fields = ours.get(name.as_str()).map(|ours| items(&ours["fields"]));
        let key = |field: &Value| Some((field["key"].as_str()?.to_owned(), field["required"].clone()));
        match fields.map(|fields| fields.iter().map(key).collect::<Option<Map<_, _>>>()) {
            Some(None) => unknown += 1,
            Some(Some(keys)) if Some(&keys) == expected.as_object() => {}
            _ => wrong.push(name.as_str()),
        }
    }
    let agreeing = theirs.len() - unknown - wrong.len();
    ensure!(agreeing > 0 && wrong.len() * 100 <= theirs.len(), "of {} models, these differ: {wrong:?}", theirs.len());
    Ok(format!(
        "{agreeing} of {} models agree, {unknown} have keys that code makes, and these differ: {wrong:?}",
        theirs.len()
    ))
}

pub(super) fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}
