//! Seeded random pieces of a C library, and random edits to them.

/// No two of them are read alike.
const TYPES: [&str; 11] =
    ["char", "short", "unsigned short", "int", "unsigned", "long", "float", "double", "char *", "int *", "_Bool"];
/// These use the piece's own types. `@` stands for its number.
const OWN_TYPES: [&str; 4] = ["id_@", "enum mode_@", "struct inner_@", "hook_@"];

/// SplitMix64.
pub(super) struct Random(pub(super) u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }

    fn ty(&mut self) -> &'static str {
        TYPES[self.below(TYPES.len())]
    }

    /// Members named `PREFIX0` and so on.
    fn members(&mut self, prefix: &str, more: &[&'static str]) -> Vec<Member> {
        let mut types: Vec<_> = (0..2 + self.below(3)).map(|_| self.ty()).collect();
        more.iter().for_each(|&ty| types.insert(self.below(types.len() + 1), ty));
        types.into_iter().enumerate().map(|(index, ty)| (ty, format!("{prefix}{index}"))).collect()
    }
}

/// A type and a declarator.
type Member = (&'static str, String);

/// Declarations that use each other and nothing else, so that many pieces fit in one library.
#[derive(Clone)]
pub(super) struct Piece {
    id: &'static str,
    modes: Vec<&'static str>,
    inner_keyword: &'static str,
    /// The inner record's fields, the outer one's, the callback's parameters and the function's.
    lists: [Vec<Member>; 4],
    bits: usize,
    reserved: usize,
    packing: &'static str,
    result: &'static str,
    text: &'static str,
    variable: Option<&'static str>,
    has_spare_function: bool,
}

pub(super) struct Edit {
    pub(super) name: &'static str,
    /// It is one of the things that libraries do on purpose, so it must be no break.
    pub(super) is_deliberate: bool,
    pub(super) apply: fn(&mut Piece, &mut Random),
}

const fn any(name: &'static str, apply: fn(&mut Piece, &mut Random)) -> Edit {
    Edit { name, is_deliberate: false, apply }
}

const fn deliberate(name: &'static str, apply: fn(&mut Piece, &mut Random)) -> Edit {
    Edit { name, is_deliberate: true, apply }
}

/// One of the lists, and a position in it.
fn place<'a>(piece: &'a mut Piece, random: &mut Random) -> (&'a mut Vec<Member>, usize) {
    let list = &mut piece.lists[random.below(4)];
    let index = random.below(list.len());
    (list, index)
}

pub(super) const EDITS: &[Edit] = &[
    any("a member is retyped", |piece, random| {
        let (list, index) = place(piece, random);
        // An enum and an integer of its size are read alike.
        if !list[index].0.contains('@') {
            list[index].0 = random.ty();
        }
    }),
    any("a member is inserted", |piece, random| {
        let (list, index) = place(piece, random);
        list.insert(index + random.below(2), (random.ty(), "added".to_owned()));
    }),
    any("a member is removed", |piece, random| {
        let (list, index) = place(piece, random);
        list.remove(index);
    }),
    any("fields are swapped", |piece, random| piece.lists[random.below(2)].swap(0, 1)),
    any("a field becomes an array", |piece, random| piece.lists[random.below(2)][0].1 += "[3]"),
    any("a bit-field is resized", |piece, random| piece.bits += 1 + random.below(9)),
    any("a record is packed", |piece, _| piece.packing = "__attribute__((packed))"),
    any("a record is aligned", |piece, _| piece.packing = "__attribute__((aligned(64)))"),
    any("a typedef is retargeted", |piece, random| piece.id = random.ty()),
    any("the result is retyped", |piece, random| piece.result = random.ty()),
    any("the variable is retyped", |piece, random| piece.variable = Some(random.ty())),
    any("the variable is removed", |piece, _| piece.variable = None),
    any("a function is removed", |piece, _| piece.has_spare_function = false),
    any("an enumerator is inserted", |piece, random| piece.modes.insert(random.below(3), "NEW")),
    any("an enumerator is removed", |piece, random| _ = piece.modes.remove(random.below(3))),
    any("enumerators are swapped", |piece, _| piece.modes.swap(0, 2)),
    deliberate("an enumerator goes before the count", |piece, _| piece.modes.push("NEW")),
    deliberate("a reserved field is taken", |piece, _| piece.reserved -= 1),
    deliberate("a parameter points to const", |piece, _| piece.text = "const char *"),
    deliberate("nothing", |_, _| {}),
];

const RESERVED: usize = 3;

impl Piece {
    pub(super) fn new(random: &mut Random) -> Piece {
        Piece {
            id: random.ty(),
            modes: vec!["FAST", "SAFE", "SLOW"],
            inner_keyword: ["struct", "struct", "union"][random.below(3)],
            lists: [
                random.members("a", &[]),
                random.members("b", &OWN_TYPES),
                random.members("c", &[]),
                random.members("d", &[]),
            ],
            bits: 1 + random.below(9),
            reserved: RESERVED,
            packing: "",
            result: random.ty(),
            text: "char *",
            variable: Some(random.ty()),
            has_spare_function: true,
        }
    }

    /// Its part of the header, and of the library's source.
    pub(super) fn text(&self, number: usize) -> [String; 2] {
        let joined = |index: usize, gap| {
            self.lists[index].iter().map(|(ty, name)| format!("{ty} {name}")).collect::<Vec<_>>().join(gap)
        };
        let (inner, outer, hook, parameters) = (joined(0, "; "), joined(1, "; "), joined(2, ", "), joined(3, ", "));
        let Piece { id, bits, reserved, packing, result, text, .. } = self;
        let modes: String = self.modes.iter().map(|mode| format!("{mode}_@, ")).collect();
        let taken = if *reserved < RESERVED { "void *taken; " } else { "" };
        let mut header = format!(
            "typedef {id} id_@;\nenum mode_@ {{ {modes}MODE_@_COUNT }};\ntypedef void (*hook_@)({hook});\n\
             struct inner_@ {{ {inner}; }};\n\
             struct outer_@ {{ {outer}; unsigned low : {bits}, high : 3; {taken}void *reserved[{reserved}]; }} {packing};\n"
        );
        let mut source = String::new();
        let run = format!("{result} run_@(struct outer_@ *outer, {text} text, {parameters})");
        for function in [run.as_str()].into_iter().chain(self.has_spare_function.then_some("int spare_@(void)")) {
            header += &format!("{function};\n");
            source += &format!("{function} {{ return 0; }}\n");
        }
        if let Some(ty) = self.variable {
            header += &format!("extern {ty} variable_@;\n");
            source += &format!("{ty} variable_@;\n");
        }
        let inner_type = format!("{} inner_@", self.inner_keyword);
        [header, source].map(|text| text.replace("struct inner_@", &inner_type).replace('@', &format!("p{number}")))
    }
}
