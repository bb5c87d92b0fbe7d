#![allow(warnings)]
include!("bindings.rs");

fn main() {
    let mut all: flags = unsafe { std::mem::zeroed() };
    all._bitfield_1 = flags::new_bitfield_1(5, -3, true, level_HIGH, 0xab_cdef_0123);
    assert_eq!((all.low(), all.sign(), all.on(), all.level(), all.wide()), (5, -3, true, level_HIGH, 0xab_cdef_0123));
    all.set_sign(7);
    all.set_low(0xff);
    assert_eq!((all.low(), all.sign(), all.on()), (7, 7, true));
    assert_eq!((all._bitfield_1.get(3, 4), all._bitfield_1.get_bit(7)), (7, true));

    let mut one: either = unsafe { std::mem::zeroed() };
    one.set_bits(0xf_0001);
    assert_eq!((one.bits(), one.few()), (0xf_0001, 1));

    let bytes = [1u8, 2, 0, 0, 0, b'h', b'i'];
    let message = unsafe { &*(bytes.as_ptr() as *const message) };
    assert_eq!(unsafe { message.body.as_slice(2) }[1] as u8, b'i');
}
