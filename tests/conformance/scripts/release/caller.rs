//! Uses the Rust that is generated for the example project. It is compiled from that project's folder.

#[path = "schemas/schema/graph.rs"]
pub mod graph;
#[path = "schemas/headers/runtime.rs"]
pub mod runtime;

use graph::{Attribute, DType, Extent, Graph, Node, SavedGraph, Tensor};
use runtime::{rt_dtype, rt_graph, rt_tensor};

pub fn describe(text: &str) -> serde_json::Result<String> {
    let SavedGraph { graph, version: (major, _), producer } = serde_json::from_str(text)?;
    let Graph { tensors, nodes, outputs } = graph;
    for Tensor { name, shape, dtype, data } in tensors {
        let _: (String, Vec<Extent>, DType) = (name, shape, dtype);
        let _: Option<Vec<u8>> = data.map(|graph::wire::Bytes(bytes)| bytes);
    }
    for Node { op, inputs, outputs, attributes } in nodes {
        let _: (String, Vec<String>, Vec<String>, Option<&Attribute>) = (op, inputs, outputs, attributes.get("axis"));
    }
    serde_json::to_string(&(major == i64::from(graph::SCHEMA_VERSION.0), producer, outputs))
}

pub fn run(input: &mut rt_tensor) -> core::ffi::c_int {
    unsafe extern "C" fn on_output(_: *const rt_tensor) {}
    let dtypes: [rt_dtype; 3] = [runtime::RT_FLOAT32, runtime::RT_FLOAT16, runtime::RT_INT8];
    (input.data, input.dtype) = (core::ptr::null_mut(), dtypes[0]);
    input.shape = [runtime::RT_ANY_SIZE; runtime::RT_MAX_RANK as usize];
    input.set_rank(input.rank() + input.owns_data());
    unsafe {
        let graph: *mut rt_graph = runtime::rt_load(c"model".as_ptr());
        runtime::rt_run(graph, input, 1, Some(on_output))
    }
}
