//! Uses the bindings of the case `spelling.h`, whose functions `spelling.cpp` defines.

use std::ffi::c_void;
use std::mem::offset_of;

include!("spelling.rs");

unsafe extern "C" {
    safe fn fact(index: i32) -> f64;
}

unsafe extern "C" fn add(level: ocr_Level, data: *mut c_void) -> i32 {
    level as i32 + unsafe { *data.cast::<i32>() }
}

macro_rules! reals {
    ($($value:expr),*) => { [$($value as f64),*] };
}

fn main() {
    #[rustfmt::skip]
    let facts = reals![
        ocr_kDots, ocr_kMask, ocr_kScale, ocr_kGlobalDots, ocr_kTwice, ocr_kLetter, size_of_val(&ocr_kLetter),
        u8::from(ocr_kIsWide), ocr_Mode_Page, ocr_Turn_Line, ocr_Turn_Left, ocr_kDefault,
        OCR_LAST_MODE, size_of::<ocr_Box>(), align_of::<ocr_Box>(), offset_of!(ocr_Box, on_move), size_of::<ocr_Wire>(),
        align_of::<ocr_Aligned>(), size_of::<ocr_Handle>(), size_of::<ocr_Level>()
    ];
    for (index, ours) in (0..).zip(facts) {
        assert_eq!(ours, fact(index), "fact {index}");
    }
    let mut area = ocr_Box::default();
    area.corners[1] = ocr_Box_Point { x: 7, y: 9 };
    area.set_is_set(true);
    unsafe {
        assert_eq!({ ocr_calls }, 41);
        assert_eq!(ocr_next(ocr_Mode_Page, true), ocr_Mode_Line);
        assert_eq!(ocr_in_namespace(ocr_WORD), 5);
        assert_eq!(ocr_width(&area), 7);
        assert_eq!(ocr_corner(area, ocr_Box_RIGHT).y, 9);
        assert_eq!(ocr_far(ocr_Far { x: 1.5 }), 3.0);
        assert_eq!(ocr_unwire(ocr_Wire { tag: 2, value: 1 << 40 }), (1 << 40) + 2);
        assert_eq!(ocr_state(), ocr_Engine_State_Busy);
        assert_eq!(ocr_visit(Some(add), std::ptr::from_mut(&mut 10).cast()), 14);
    }
}
