//! Prints the bytes of each sample or, given a file of `SAMPLE HEX` lines, what reading each gives.

mod params;

fn main() {
    let samples: Vec<params::AnyParam> = include!("samples.rs");
    let Some(questions) = std::env::args().nth(1) else {
        for sample in &samples {
            println!("{}", sample.serialize().iter().map(|byte| format!("{byte:02x}")).collect::<String>());
        }
        return;
    };
    for line in std::fs::read_to_string(questions).unwrap().lines() {
        let (position, hex) = line.split_once(' ').unwrap();
        let byte = |start: usize| u8::from_str_radix(&hex[start..start + 2], 16).unwrap();
        match params::deserialize_any(&(0..hex.len()).step_by(2).map(byte).collect::<Vec<_>>()) {
            Ok(value) if value == samples[position.parse::<usize>().unwrap()] => println!("same"),
            Ok(_) => println!("differs"),
            Err(_) => println!("refused"),
        }
    }
}
