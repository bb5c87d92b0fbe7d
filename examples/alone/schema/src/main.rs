use lockstep_schema::{Diagnostics, RenderOptions, Schema, Source, Target};

const SCHEMA: &str = "
from dataclasses import dataclass

@dataclass
class Tensor:
    shape: list[int]
";

fn main() -> Result<(), Diagnostics> {
    let schema = Schema::parse(&Source::new("schema.py", SCHEMA))?;
    print!("{}", schema.render(Target::Rust, &RenderOptions::default())?);
    Ok(())
}
