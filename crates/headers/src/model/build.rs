//! From the unit to the model.

use super::*;
use crate::Header;
use crate::select::{Selection, Use};
use lockstep_c::lex::{Kind, Symbol, Token, spell};
use lockstep_c::unit::{self, Data, Item, Object, Origin, Shape, Site, Speller, Type, TypedefId};

struct Builder<'a> {
    header: &'a Header,
    speller: Speller<'a>,
    selection: Selection<'a>,
    has_places: bool,
}

impl Model {
    pub(crate) fn of(header: &Header, has_places: bool) -> Model {
        let unit = &header.parsed.unit;
        let speller = Speller { unit, names: &header.parsed.names, has_bool: header.parsed.has_stdbool() };
        let builder = Builder { header, speller, selection: Selection::of(header, false), has_places };
        let objects = || builder.selection.objects.iter();
        let opaque = unit.records.iter().enumerate().filter(|&(id, record)| {
            builder.selection.records[id] != Use::Unused && (record.layout.is_none() || header.blocks(Item::Record(id)))
        });
        Model {
            header: header.file_name.clone(),
            platform: unit.target.name().to_owned(),
            functions: objects().filter_map(|object| builder.function(object)).collect(),
            records: builder.records(Use::Wanted),
            enums: builder.enums(Use::Wanted),
            typedefs: builder.typedefs(Use::Wanted),
            variables: objects()
                .filter(|object| unit.signature(object.ty).is_none())
                .map(|object| builder.variable(object))
                .collect(),
            constants: builder.constants(Use::Wanted),
            macros: header.parsed.other_macros.iter().map(|&definition| builder.other_macro(definition)).collect(),
            opaque: opaque.map(|(_, record)| speller.spell(record.ty)).collect(),
            skipped: Vec::from_iter(
                header
                    .parsed
                    .wanted_skipped()
                    .map(|it| super::Skipped { name: builder.name(it.name), reason: it.reason.clone() }),
            ),
            needed: Needed {
                records: builder.records(Use::Needed),
                enums: builder.enums(Use::Needed),
                typedefs: builder.typedefs(Use::Needed),
                constants: builder.constants(Use::Needed),
            },
        }
    }
}

impl Builder<'_> {
    fn name(&self, symbol: Symbol) -> String {
        self.header.text(symbol).to_owned()
    }

    fn place(&self, site: Site) -> Option<Location> {
        self.has_places.then(|| self.header.parsed.files.locate(site.pos))
    }

    fn typedef_name(&self, id: Option<TypedefId>) -> Option<String> {
        id.map(|id| self.name(self.header.parsed.unit.typedefs[id].name))
    }

    fn symbol(&self, object: &Object) -> Option<String> {
        self.header.parsed.linker_symbol(object).filter(|symbol| symbol != self.header.text(object.name))
    }

    fn function(&self, object: &Object) -> Option<Function> {
        let unit = &self.header.parsed.unit;
        // An old-style declaration may be followed by one that gives the parameters.
        let prototype = unit.signature(object.ty).filter(|signature| signature.prototyped);
        let mut signature = self.signature(prototype.or(unit.signature(unit.linkages[object.linkage].ty))?);
        // In `Handler on_open;`, the parameters' names are the typedef's and not the function's.
        if matches!(unit.shape(object.ty), Shape::Typedef(_)) {
            for parameter in &mut signature.params {
                parameter.name = None;
            }
        }
        Some(Function {
            name: self.name(object.name),
            symbol: self.symbol(object),
            signature,
            is_static: object.is_static,
            inline: object.is_inline,
            doc: self.header.parsed.doc(object.site),
            place: self.place(object.site),
        })
    }

    fn variable(&self, object: &Object) -> Variable {
        Variable {
            name: self.name(object.name),
            symbol: self.symbol(object),
            ty: self.type_use(self.header.parsed.unit.linkages[object.linkage].ty),
            is_static: object.is_static,
            doc: self.header.parsed.doc(object.site),
            place: self.place(object.site),
        }
    }

    fn signature(&self, signature: &unit::Signature) -> Signature {
        let parameter = |parameter: &unit::Parameter| Parameter {
            name: parameter.name.map(|name| self.name(name)),
            ty: self.type_use(parameter.ty),
            declared_type: (parameter.declared != parameter.ty).then(|| self.speller.spell(parameter.declared)),
            optional: self.header.tags.of(parameter).contains(&"OPTIONAL"),
            tags: self.header.tags.of(parameter).to_vec(),
        };
        let returns = self.type_use(signature.returns);
        Signature {
            return_type: returns.spelling,
            return_signature: returns.signature,
            params: signature.parameters.iter().map(parameter).collect(),
            variadic: signature.variadic,
            prototyped: signature.prototyped,
            convention: signature.convention.map(|convention| convention.attribute),
        }
    }

    fn type_use(&self, ty: Type) -> TypeUse {
        let (unit, mut inner) = (&self.header.parsed.unit, ty);
        let signature = loop {
            match unit.shape(inner) {
                Shape::Pointer(next) | Shape::Block(next) | Shape::Array(next, _) => inner = next,
                Shape::Function(index) => break Some(Box::new(self.signature(&unit.signatures[index]))),
                _ => break None,
            }
        };
        TypeUse { spelling: self.speller.spell(ty), signature }
    }

    fn records(&self, usage: Use) -> Vec<Record> {
        let unit = &self.header.parsed.unit;
        let is_listed = |&id: &usize| self.selection.records[id] == usage && !self.header.blocks(Item::Record(id));
        let mut ids: Vec<usize> = (0..unit.records.len()).filter(is_listed).collect();
        ids.sort_by_key(|&id| unit.records[id].order);
        let record = |id: usize| {
            let record = &unit.records[id];
            let field = |(field, bits): (&unit::Field, u64)| Field {
                name: field.name.map(|name| self.name(name)).unwrap_or_default(),
                ty: self.type_use(field.ty),
                offset: field.width.is_none().then_some(bits / 8),
                bit_offset: field.width.and(Some(bits)),
                bit_width: field.width,
                doc: record.site.and_then(|_| self.header.parsed.doc(field.site)),
                place: record.site.and_then(|_| self.place(field.site)),
            };
            let layout = unit.layout(unit.named_type(id))?;
            Some(Record {
                name: record.tag.map(|tag| self.name(tag)),
                typedef: self.typedef_name(record.typedef),
                kind: if record.is_union { "union" } else { "struct" },
                size: layout.size,
                align: layout.align,
                fields: unit.members(id).into_iter().map(field).collect(),
                doc: record.site.and_then(|site| self.header.parsed.doc(site)),
                place: record.site.and_then(|site| self.place(site)),
            })
        };
        ids.into_iter().filter_map(record).collect()
    }

    fn enums(&self, usage: Use) -> Vec<Enum> {
        let unit = &self.header.parsed.unit;
        let listed = unit
            .enums
            .iter()
            .zip(&self.selection.enums)
            .filter(|(found, is)| **is == usage && !found.enumerators.is_empty());
        let enums = listed.filter_map(|(found, _)| {
            Some(Enum {
                name: found.tag.map(|tag| self.name(tag)),
                typedef: self.typedef_name(found.typedef),
                underlying: self.speller.spell(found.underlying?.into()),
                enumerators: found.enumerators.iter().map(|&index| self.name(unit.constants[index].name)).collect(),
                doc: self.header.parsed.doc(found.site),
                place: self.place(found.site),
            })
        });
        enums.collect()
    }

    fn typedefs(&self, usage: Use) -> Vec<Typedef> {
        let listed =
            self.header.parsed.unit.typedefs.iter().zip(&self.selection.typedefs).filter(|(_, is)| **is == usage);
        let typedefs = listed.map(|(typedef, _)| Typedef {
            name: self.name(typedef.name),
            ty: self.type_use(typedef.target),
            doc: typedef.site.and_then(|site| self.header.parsed.doc(site)),
            place: typedef.site.and_then(|site| self.place(site)),
        });
        typedefs.collect()
    }

    fn constants(&self, usage: Use) -> Vec<Constant> {
        let unit = &self.header.parsed.unit;
        let constant = |constant: &&unit::Constant| {
            let name = self.header.text(constant.name);
            let is_wanted = self.header.parsed.filter.wants(&self.header.parsed.files, constant.site.pos, [name]);
            let (kind, is_wanted) = match constant.origin {
                Origin::Macro => ("macro", is_wanted),
                Origin::Enumerator(id) => ("enumerator", is_wanted || self.selection.enums[id] == Use::Wanted),
                Origin::Static => ("static", is_wanted),
            };
            let ty = constant.value.ty;
            let value = match constant.value.data {
                _ if is_wanted != (usage == Use::Wanted) => return None,
                Data::Integer(number) if unit.integer(ty).is_some_and(|integer| unit.is_signed(integer)) => {
                    Literal::Signed(number)
                }
                Data::Integer(number) => Literal::Unsigned(number as u128),
                Data::Real(number) if number.is_finite() => Literal::Real(number),
                Data::Real(number) => Literal::Text(number.to_string()),
                Data::Text(index) => String::from_utf8(unit.strings[index].clone())
                    .map_or_else(|error| Literal::Bytes(error.into_bytes()), Literal::Text),
                Data::Object(_) | Data::Unknown(..) => return None,
            };
            Some(Constant {
                name: name.to_owned(),
                ty: self.speller.spell(ty),
                value,
                kind,
                doc: self.header.parsed.doc(constant.site),
                place: self.place(constant.site),
            })
        };
        self.selection.constants.iter().filter_map(constant).collect()
    }

    fn other_macro(&self, definition: lockstep_c::Macro) -> Macro {
        let parameters = self.header.parsed.macros.parameters(definition);
        let mut body: Vec<Token> = self.header.parsed.macros.body(definition).to_vec();
        for token in body.iter_mut().filter(|token| token.kind == Kind::Parameter) {
            token.symbol = parameters[token.symbol.index()].symbol;
        }
        Macro {
            name: self.name(definition.name),
            params: definition.function_like.then(|| parameters.iter().map(|token| self.name(token.symbol)).collect()),
            body: spell(&body, &self.header.parsed.names),
        }
    }
}
