use lockstep_core::{Result, Source};
use lockstep_params::{Definitions, Dtypes};

fn main() -> Result<()> {
    let source = Source::new("ops.py", "pdef('Pad').add_fields('bool', 'wrap', 'false').add_fields('float64', 'value', 0)");
    for param in Definitions::evaluate(&[source], Dtypes::default())?.params() {
        println!("{} takes {} bytes", param.name, param.size);
    }
    Ok(())
}
