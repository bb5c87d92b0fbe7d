pub mod params {
    include!(concat!(env!("OUT_DIR"), "/pool.rs"));
}

fn main() {
    println!("window {}", params::Pool::default().window);
}
