// Calls zlib and SQLite through generated bindings.

mod sqlite_h;
mod zlib_h;

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null_mut;

use sqlite_h::*;
use zlib_h::*;

fn round_trip() {
    let mut text = b"to and fro, ".repeat(100);
    let (mut packed, mut unpacked) = (vec![0; 2000], vec![0; 2000]);
    let mut stream = z_stream { next_in: text.as_mut_ptr(), avail_in: text.len() as _, ..Default::default() };
    (stream.next_out, stream.avail_out) = (packed.as_mut_ptr(), packed.len() as _);
    let mut length = unpacked.len() as uLongf;
    unsafe {
        assert_eq!(deflateInit_(&mut stream, Z_BEST_COMPRESSION, ZLIB_VERSION.as_ptr(), size_of::<z_stream>() as _), Z_OK);
        assert_eq!(deflate(&mut stream, Z_FINISH), Z_STREAM_END);
        assert_eq!(deflateEnd(&mut stream), Z_OK);
        assert_eq!(uncompress(unpacked.as_mut_ptr(), &mut length, packed.as_ptr(), stream.total_out), Z_OK);
    }
    assert!(stream.total_out < 100);
    assert_eq!(unpacked[..length as usize], text);
}

unsafe extern "C" fn on_row(rows: *mut c_void, _: c_int, values: *mut *mut c_char, _: *mut *mut c_char) -> c_int {
    unsafe { (*rows.cast::<Vec<String>>()).push(CStr::from_ptr(*values).to_string_lossy().into_owned()) };
    0
}

fn query() {
    let (mut database, mut rows) = (null_mut(), Vec::<String>::new());
    let sql = c"select 6 * 7 union all select 'two'";
    unsafe {
        assert_eq!(sqlite3_open(c":memory:".as_ptr(), &mut database), SQLITE_OK);
        assert_eq!(sqlite3_exec(database, sql.as_ptr(), Some(on_row), (&raw mut rows).cast(), null_mut()), SQLITE_OK);
        assert_eq!(sqlite3_close(database), SQLITE_OK);
        assert_eq!(CStr::from_ptr(sqlite3_version.as_ptr()), SQLITE_VERSION);
    }
    assert_eq!(rows, ["42", "two"]);
}

fn main() {
    round_trip();
    query();
}
