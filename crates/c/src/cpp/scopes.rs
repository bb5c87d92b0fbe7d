//! What each name means in each namespace and record, and what it is called in C.

use rustc_hash::FxHashMap;

use super::Path;
use crate::lex::{Interner, Symbol};
use crate::limits;

pub(super) type ScopeId = usize;
pub(super) const GLOBAL: ScopeId = 0;

/// Each symbol here is a name in C.
#[derive(Clone, Copy)]
pub(super) enum Entity {
    Namespace(ScopeId),
    /// `keyword` is `struct`, `union` or `enum`.
    Tag {
        keyword: Symbol,
        name: Symbol,
        members: ScopeId,
    },
    Typedef {
        name: Symbol,
        members: Option<ScopeId>,
    },
    /// A constant, a variable or a function.
    Value {
        name: Symbol,
        is_enumerator: bool,
    },
    /// A record's data member.
    Field,
    Skipped(Symbol),
}

impl Entity {
    pub(super) fn members(self) -> Option<ScopeId> {
        match self {
            Entity::Namespace(members) | Entity::Tag { members, .. } => Some(members),
            Entity::Typedef { members, .. } => members,
            Entity::Value { .. } | Entity::Field | Entity::Skipped(_) => None,
        }
    }
}

/// Which entities a look-up may find.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Any,
    /// Namespaces too, and whatever was skipped.
    Type,
    Tag,
}

#[derive(Default)]
struct Scope {
    parent: ScopeId,
    is_namespace: bool,
    /// See [`Path`].
    namespace: String,
    /// The start of each [`Path::local`] here.
    prefix: String,
    names: FxHashMap<Symbol, Entity>,
    /// An ordinary name may hide one of these, as `stat` does.
    tags: FxHashMap<Symbol, Entity>,
    names_in_c: FxHashMap<Symbol, Symbol>,
    /// From `using namespace`.
    used: Vec<ScopeId>,
}

pub(crate) struct Scopes {
    all: Vec<Scope>,
    pub(crate) paths: FxHashMap<Symbol, Path>,
    pub(crate) instances: FxHashMap<Symbol, Symbol>,
    /// The records that stand for types which are not known, by their words.
    opaque: FxHashMap<String, Symbol>,
}

/// A name that the header has nowhere.
fn unused_name(mut text: String, names: &mut Interner) -> Symbol {
    while names.has(&text) {
        text.push('_');
    }
    names.intern(&text)
}

impl Scopes {
    pub(super) fn new() -> Self {
        let (paths, instances, opaque) = Default::default();
        Scopes { all: vec![Scope { is_namespace: true, ..Scope::default() }], paths, instances, opaque }
    }

    /// The namespace of this name in `parent`, which may have been opened before.
    pub(super) fn namespace(&mut self, parent: ScopeId, name: Symbol, names: &Interner) -> ScopeId {
        if let Some(&Entity::Namespace(known)) = self.all[parent].names.get(&name) {
            return known;
        }
        let namespace = match self.all[parent].namespace.as_str() {
            "" => names.get(name).to_owned(),
            outer => format!("{outer}::{}", names.get(name)),
        };
        self.all.push(Scope { parent, is_namespace: true, namespace, ..Scope::default() });
        self.declare(parent, name, Entity::Namespace(self.all.len() - 1));
        self.all.len() - 1
    }

    /// A new scope for the members of a record or an enum.
    pub(super) fn members(&mut self, parent: ScopeId, tag: Option<Symbol>, names: &Interner) -> ScopeId {
        let Scope { namespace, prefix, .. } = &self.all[parent];
        let prefix = tag.map_or_else(|| prefix.clone(), |tag| format!("{prefix}{}_", names.get(tag)));
        self.all.push(Scope { parent, namespace: namespace.clone(), prefix, ..Scope::default() });
        self.all.len() - 1
    }

    pub(super) fn nearest_namespace(&self, mut scope: ScopeId) -> ScopeId {
        while !self.all[scope].is_namespace {
            scope = self.all[scope].parent;
        }
        scope
    }

    pub(super) fn use_namespace(&mut self, scope: ScopeId, used: ScopeId) {
        let known = &mut self.all[scope].used;
        if known.len() < limits::NESTING && !known.contains(&used) {
            known.push(used);
        }
    }

    pub(super) fn declare(&mut self, scope: ScopeId, name: Symbol, entity: Entity) {
        let Scope { names, tags, .. } = &mut self.all[scope];
        if matches!(entity, Entity::Tag { .. }) { tags } else { names }.insert(name, entity);
    }

    /// Makes a name stand for something that was skipped, unless it is a tag too, which is then opaque.
    pub(super) fn skip(&mut self, scope: ScopeId, name: Symbol, in_c: Symbol) {
        let Scope { names, tags, .. } = &mut self.all[scope];
        if tags.contains_key(&name) {
            names.remove(&name);
        } else {
            names.insert(name, Entity::Skipped(in_c));
        }
    }

    /// What `scope` itself declares as `name`.
    pub(super) fn own(&self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        let ordinary = self.all[scope].names.get(&name).filter(|entity| match wanted {
            Wanted::Any => true,
            Wanted::Type => !matches!(entity, Entity::Value { .. } | Entity::Field),
            Wanted::Tag => false,
        });
        ordinary.or_else(|| self.all[scope].tags.get(&name)).copied()
    }

    /// The same, or else what a namespace that it uses declares.
    pub(super) fn within(&self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        if self.all[scope].used.is_empty() {
            return self.own(scope, name, wanted);
        }
        let mut reached = vec![scope];
        for index in 0..limits::NESTING {
            let next = *reached.get(index)?;
            if let Some(found) = self.own(next, name, wanted) {
                return Some(found);
            }
            for used in &self.all[next].used {
                if reached.len() < limits::NESTING && !reached.contains(used) {
                    reached.push(*used);
                }
            }
        }
        None
    }

    /// What `name` means where it stands alone in `scope`.
    pub(super) fn find(&self, mut scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        loop {
            match self.within(scope, name, wanted) {
                None if scope != GLOBAL => scope = self.all[scope].parent,
                found => return found,
            }
        }
    }

    fn path(&self, scope: ScopeId, name: Symbol, names: &Interner) -> Option<Path> {
        let Scope { namespace, prefix, .. } = &self.all[scope];
        let path = || Path { namespace: namespace.clone(), local: [prefix, names.get(name)].concat(), own: name };
        (!namespace.is_empty() || !prefix.is_empty()).then(path)
    }

    /// `ocr_Mode` for `ocr::Mode`.
    pub(super) fn name_in_c(&mut self, scope: ScopeId, name: Symbol, names: &mut Interner) -> Symbol {
        if let Some(&known) = self.all[scope].names_in_c.get(&name) {
            return known;
        }
        let Some(path) = self.path(scope, name, names) else { return name };
        let in_c = unused_name(path.qualified().replace("::", "_"), names);
        self.all[scope].names_in_c.insert(name, in_c);
        self.paths.insert(in_c, path);
        in_c
    }

    /// Notes where something with C's linkage is declared, which keeps its name since that is its symbol.
    pub(super) fn note_symbol(&mut self, scope: ScopeId, name: Symbol, names: &Interner) {
        if let Some(path) = self.path(scope, name, names) {
            self.paths.entry(name).or_insert(path);
        }
    }

    /// The tag of the opaque record that goes by these words. `origin` is the skipped name that they start with.
    pub(super) fn opaque(&mut self, words: String, origin: Option<Symbol>, names: &mut Interner) -> Symbol {
        let tag = *self.opaque.entry(words).or_insert_with_key(|words| unused_name(words.clone(), names));
        self.instances.extend(origin.map(|origin| (tag, origin)));
        tag
    }
}
