use lockstep_params::{Definitions, Diagnostics, Dtypes, Source};

fn main() -> Result<(), Diagnostics> {
    let source = Source::new("ops.py", "pdef('Pad').add_fields('bool', 'wrap', 'false').add_fields('float64', 'value', 0)");
    for param in Definitions::evaluate(&[source], Dtypes::default())?.params() {
        println!("{} takes {} bytes", param.name, param.size);
    }
    Ok(())
}
