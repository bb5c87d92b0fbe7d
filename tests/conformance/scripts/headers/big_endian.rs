//! Reads and writes the bytes that clang gives a record on a big-endian target.

include!("bindings.rs");

fn main() {
    let bytes: [u8; size_of::<packet>()] = *include_bytes!("sample.bin");
    let read: packet = unsafe { std::mem::transmute(bytes) };
    let fields = (read.version(), read.delta(), read.urgent(), read.sequence(), read.last());
    assert_eq!(fields, (5, -700, true, 0x123456789ab, -2));

    let mut written = packet::default();
    written.set_last(fields.4);
    written.set_version(fields.0);
    written.set_sequence(fields.3);
    written.set_delta(fields.1);
    written.set_urgent(fields.2);
    assert_eq!(unsafe { std::mem::transmute::<packet, [u8; size_of::<packet>()]>(written) }, bytes);
}
