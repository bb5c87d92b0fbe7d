//! Stores and reads values with the real crates. Each line of input is a question, and gets a line of output.
#![allow(warnings)]

use std::collections::{BTreeMap, BTreeSet};

use erased_serde::Deserializer as Erased;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

include!("versions.rs");

/// What a value means, whatever it is stored as.
trait Show {
    fn show(&self) -> Value;
}

/// A struct has the variant 0.
fn record(variant: u32, fields: Vec<(u32, Value)>) -> Value {
    json!({ "variant": variant, "fields": fields })
}

macro_rules! show {
    ($([$($parameter:ident),*] $ty:ty: |$it:ident| $shown:expr;)*) => {
        $(impl<$($parameter: Show),*> Show for $ty {
            fn show(&self) -> Value {
                let $it = self;
                json!($shown)
            }
        })*
    };
    ($($ty:ty),*) => { show! { $([] $ty: |it| it;)* } };
}
show!(u8, u16, u32, u64, i8, i32, i64, f32, f64, bool, char, String);
show! {
    [T] Option<T>: |it| it.as_ref().map(T::show);
    [T] Box<T>: |it| T::show(it);
    [T] Vec<T>: |it| Vec::from_iter(it.iter().map(T::show));
    [T] BTreeSet<T>: |it| Vec::from_iter(it.iter().map(T::show));
    [T] [T; 2]: |it| Vec::from_iter(it.iter().map(T::show));
    [T] BTreeMap<String, T>: |it| Vec::from_iter(it.iter().map(|(key, value)| (key, value.show())));
    [A, B] (A, B): |it| (it.0.show(), it.1.show());
}

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

type Reading<'r> = &'r mut dyn FnMut(&mut dyn Erased) -> erased_serde::Result<()>;

// Types are erased on both ways. Compiling each for each encoding takes several times as long.
fn write(encoding: &str, value: &dyn erased_serde::Serialize) -> Outcome<Vec<u8>> {
    Ok(match encoding {
        "json" => serde_json::to_vec(value)?,
        "bincode" => bincode::serialize(value)?,
        "postcard" => postcard::to_stdvec(value)?,
        "msgpack" => rmp_serde::to_vec(value)?,
        _ => rmp_serde::to_vec_named(value)?,
    })
}

fn read_with(encoding: &str, bytes: &[u8], reading: Reading) -> erased_serde::Result<()> {
    use bincode::Options;
    let options = bincode::options().with_fixint_encoding().allow_trailing_bytes();
    match encoding {
        "json" => reading(&mut <dyn Erased>::erase(&mut serde_json::Deserializer::from_slice(bytes))),
        "bincode" => reading(&mut <dyn Erased>::erase(&mut bincode::Deserializer::from_slice(bytes, options))),
        "postcard" => reading(&mut <dyn Erased>::erase(&mut postcard::Deserializer::from_bytes(bytes))),
        _ => reading(&mut <dyn Erased>::erase(&mut rmp_serde::Deserializer::from_read_ref(bytes))),
    }
}

fn read<T: DeserializeOwned>(encoding: &str, bytes: &[u8]) -> Outcome<T> {
    let mut found = None;
    read_with(encoding, bytes, &mut |from| Ok(found = Some(erased_serde::deserialize(from)?)))?;
    Ok(found.unwrap())
}

trait Stored: erased_serde::Serialize + Show {}
impl<T: Serialize + Show> Stored for T {}

/// One version of the type of a document.
struct Version {
    samples: Vec<Box<dyn Stored>>,
    read: fn(&str, &[u8]) -> Outcome<Box<dyn Stored>>,
}

fn version<T: Stored + DeserializeOwned + 'static>(samples: [Box<T>; SAMPLES]) -> Version {
    let mut all = Vec::<Box<dyn Stored>>::new();
    for sample in samples {
        all.push(sample);
    }
    Version { samples: all, read: |encoding, bytes| Ok(Box::new(read::<T>(encoding, bytes)?)) }
}

/// `samples` gives the bytes of each sample, `read` the meaning of some bytes, and `store` the bytes of a witness.
fn answer(question: &Value) -> Outcome<Value> {
    let (encoding, given) = (question["encoding"].as_str().unwrap(), &question["given"]);
    let Version { samples, read } = version_named(question["module"].as_str().unwrap());
    Ok(match (question["ask"].as_str().unwrap(), encoding) {
        ("samples", _) => samples.iter().map(|it| json!(write(encoding, &**it).ok())).collect(),
        ("read", _) => read(encoding, &serde_json::from_value::<Vec<u8>>(given.clone())?)?.show(),
        // These store no kinds, so only the type can say how a document is stored.
        (_, "bincode" | "postcard") => json!(write(encoding, &*read("json", &write("json", given)?)?)?),
        _ => json!(write(encoding, given)?),
    })
}

fn main() {
    for line in std::io::stdin().lines() {
        match answer(&serde_json::from_str(&line.unwrap()).unwrap()) {
            Ok(value) => println!("{}", json!({ "ok": value })),
            Err(error) => println!("{}", json!({ "error": error.to_string() })),
        }
    }
}
