use lockstep_core::{MemoryLoader, Result};
use lockstep_headers::{Header, Options};

fn main() -> Result<()> {
    let loader = MemoryLoader::new().with("shapes.h", "double area(double width, double height);");
    print!("{}", Header::parse("shapes.h".as_ref(), &Options::default(), &loader)?.rust()?.text);
    Ok(())
}
