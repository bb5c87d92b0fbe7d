//! `cargo xtask conformance`: the checks that need Python, compilers or downloads.

pub(crate) mod abi;
mod action;
mod bindgen;
mod ctypes;
mod docs;
mod driver;
mod examples;
pub(crate) mod headers;
pub(crate) mod params;
mod python;
pub(crate) mod recipes;
mod repository;
pub(crate) mod schema;
mod serde;
pub(crate) mod stubs;
mod windows;

use anyhow::Result;

use crate::suite::Suite;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the checks whose names hold one of these words.
    filters: Vec<String>,
    /// Use every release and the largest inputs, and not the few that CI has time for.
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    python: python::PythonOptions,
    #[command(flatten)]
    schema: schema::SchemaOptions,
    #[command(flatten)]
    params: params::ParamsOptions,
    #[command(flatten)]
    stubs: stubs::StubsOptions,
    #[command(flatten)]
    headers: headers::HeadersOptions,
    #[command(flatten)]
    abi: abi::AbiOptions,
    #[command(flatten)]
    bindgen: bindgen::BindgenOptions,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let suite = Suite::new(&options.filters, options.full);
    // Most checks wait on one process. These two halves take about as long, and share no build folder.
    std::thread::scope(|scope| {
        scope.spawn(|| {
            repository::run(&suite);
            docs::run(&suite);
            driver::run(&suite);
            action::run(&suite);
            examples::run(&suite);
            python::run(&suite, &options.python);
            params::run(&suite, &options.params);
            serde::run(&suite);
            windows::run(&suite);
        });
        schema::run(&suite, &options.schema);
        recipes::run(&suite, &options.params);
        stubs::run(&suite, &options.stubs);
        headers::run(&suite, &options.headers);
        abi::run(&suite, &options.abi);
        bindgen::run(&suite, &options.bindgen);
        ctypes::run(&suite);
    });
    suite.finish("conformance")
}
