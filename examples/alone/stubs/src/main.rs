use lockstep_core::{MemoryLoader, Result};
use lockstep_stubs::package::{Options, Package};

fn main() -> Result<()> {
    let loader = MemoryLoader::new().with("shapes.py", "def scale(factor=2.0):\n    print(factor)\n");
    for stub in Package::load(&loader, &Options::new(["shapes.py"]))?.stubs {
        print!("{stub}");
    }
    Ok(())
}
