//! The type names that a compiler knows before the first line.

use super::{Field, Integer, Length, Placement, Real, Shape, Site, Type, Unit};
use crate::lex::{Symbol, sym};
use crate::platform::VaList;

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
        let va_list = self.va_list();
        self.add_typedef(sym::VA_LIST, va_list, None, None);
        let characters = self.add(Shape::Pointer(Integer::Char.into()));
        self.add_typedef(sym::MS_VA_LIST, characters, None, None);
        if self.target.is_msvc() {
            self.add_typedef(sym::SIZE_T, self.target.size().into(), None, None);
        }
    }

    fn va_list(&mut self) -> Type {
        let pointer = self.add(Shape::Pointer(Type::VOID));
        let [int, unsigned, long] = [Integer::Int, Integer::UnsignedInt, Integer::Long].map(Type::from);
        let tag = match self.target.va_list {
            VaList::VoidPointer => return pointer,
            VaList::CharPointer => return self.add(Shape::Pointer(Integer::Char.into())),
            VaList::Aapcs => return self.built_in_record(sym::VA_LIST_RECORD, &[(sym::AP, pointer)]),
            VaList::Aapcs64 => {
                let areas = [sym::STACK, sym::GR_TOP, sym::VR_TOP].map(|name| (name, pointer));
                let offsets = [(sym::GR_OFFS, int), (sym::VR_OFFS, int)];
                return self.built_in_record(sym::VA_LIST_RECORD, &[&areas[..], &offsets].concat());
            }
            VaList::X86_64 => vec![
                (sym::GP_OFFSET, unsigned),
                (sym::FP_OFFSET, unsigned),
                (sym::OVERFLOW_AREA, pointer),
                (sym::SAVE_AREA, pointer),
            ],
            VaList::SystemZ => {
                vec![(sym::GPR, long), (sym::FPR, long), (sym::Z_OVERFLOW_AREA, pointer), (sym::Z_SAVE_AREA, pointer)]
            }
            VaList::PowerPc => vec![
                (sym::PPC_GPR, Integer::UnsignedChar.into()),
                (sym::PPC_FPR, Integer::UnsignedChar.into()),
                (sym::PPC_RESERVED, Integer::UnsignedShort.into()),
                (sym::OVERFLOW_AREA, pointer),
                (sym::SAVE_AREA, pointer),
            ],
        };
        let tag = self.built_in_record(sym::VA_LIST_TAG, &tag);
        self.add(Shape::Array(tag, Length::Fixed(1)))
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
