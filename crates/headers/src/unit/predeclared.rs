//! The type names that a compiler knows before the first line.

use super::{Field, Integer, Length, Placement, Real, Shape, Site, Type, Unit};
use crate::Platform;
use crate::lex::{Symbol, sym};

impl Unit {
    /// They are typedefs and not keywords, since glibc declares some of them itself for clang.
    pub(super) fn predeclare(&mut self) {
        for (name, ty) in [
            (sym::INT128_T, Integer::Int128.into()),
            (sym::UINT128_T, Integer::UnsignedInt128.into()),
            (sym::FP16, Real::Half.into()),
            (sym::BF16, Real::Half.into()),
            (sym::FLOAT16, Real::Half.into()),
            (sym::FLOAT32, Real::Float.into()),
            (sym::FLOAT32X, Real::Double.into()),
            (sym::FLOAT64, Real::Double.into()),
            (sym::FLOAT64X, Real::LongDouble.into()),
            (sym::FLOAT128, Real::Quad.into()),
            (sym::GNU_FLOAT128, Real::Quad.into()),
        ] {
            self.add_typedef(name, ty, None, None);
        }
        let pointer = self.add(Shape::Pointer(Type::VOID));
        let (int, unsigned) = (Integer::Int.into(), Integer::UnsignedInt.into());
        let va_list = match self.platform {
            Platform::X86_64Linux => {
                let offsets = [(sym::GP_OFFSET, unsigned), (sym::FP_OFFSET, unsigned)];
                let areas = [(sym::OVERFLOW_AREA, pointer), (sym::SAVE_AREA, pointer)];
                let tag = self.built_in_record(sym::VA_LIST_TAG, &[offsets, areas].concat());
                self.add(Shape::Array(tag, Length::Fixed(1)))
            }
            Platform::Aarch64Linux => self.built_in_record(
                sym::VA_LIST_RECORD,
                &[
                    (sym::STACK, pointer),
                    (sym::GR_TOP, pointer),
                    (sym::VR_TOP, pointer),
                    (sym::GR_OFFS, int),
                    (sym::VR_OFFS, int),
                ],
            ),
        };
        self.add_typedef(sym::VA_LIST, va_list, None, None);
    }

    fn built_in_record(&mut self, tag: Symbol, members: &[(Symbol, Type)]) -> Type {
        let id = self.add_record(Some(tag), false, None);
        *self.tags.at(tag) = None;
        let field = |&(name, ty): &(Symbol, Type)| Field {
            name: Some(name),
            ty,
            site: Site::default(),
            width: None,
            placement: Placement::default(),
            bit_offset: 0,
        };
        self.complete_record(id, members.iter().map(field).collect(), None);
        self.records[id].ty
    }
}
