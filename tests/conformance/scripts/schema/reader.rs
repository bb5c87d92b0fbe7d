//! Reads each line of a file as a `Root`, and prints it again, or `null` if it is refused.
#![deny(warnings)]

mod types;

fn main() {
    let path = std::env::args().nth(1).expect("a file of JSON lines");
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let document = serde_json::from_str::<types::Root>(line).ok();
        println!("{}", serde_json::to_string(&document).unwrap());
    }
}
