use lockstep_core::{Result, Source};
use lockstep_schema::{RenderOptions, Schema, Target};

const SCHEMA: &str = "
from dataclasses import dataclass

@dataclass
class Tensor:
    shape: list[int]
";

fn main() -> Result<()> {
    let schema = Schema::parse(&Source::new("schema.py", SCHEMA))?;
    print!("{}", schema.render(Target::Rust, &RenderOptions::default())?);
    Ok(())
}
