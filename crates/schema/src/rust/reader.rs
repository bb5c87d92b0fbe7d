//! Finds the stored types of one build, and turns Rust's types into the model's.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::rc::Rc;

use lockstep_core::{Diagnostic, Location};
use lockstep_model::codes::UNSUPPORTED_TYPE;
use lockstep_model::{Body, Code, Definition, Effect, Origin, Reading, Type, Unrecorded};
use lockstep_rust::codes::RUST_LIMIT;
use lockstep_rust::proc_macro2::Span;
use lockstep_rust::{ItemId, ModuleId, Project, Reach, Scope, Ty, syn};

use super::derives::Derives;
use super::names::{marked, unmarked};
use crate::codes::UNGUARDED_CODE;
use crate::gap::{Gap, GapKind};
use crate::read::Selection;

/// How many types the arguments of one generic type may hold.
const MAX_ARGUMENT_PARTS: usize = 200;
/// What one use of a generic type counts for, beside its fields.
const STEPS_PER_INSTANCE: usize = 100;
/// serde has no impl for a longer array.
const LONGEST_ARRAY: usize = 32;

pub(super) type Outcome<T> = Result<T, Diagnostic>;

pub(super) struct Reader<'a> {
    pub(super) project: Project<'a>,
    selection: &'a Selection,
    pub(super) types: BTreeMap<String, Definition>,
    /// By their files, their places there and their subjects.
    pub(super) gaps: BTreeMap<(std::path::PathBuf, u32, String), Gap>,
    pub(super) derives: HashMap<ItemId, Rc<Derives>>,
    claimed: HashSet<String>,
    pending: VecDeque<Subject>,
    named_only: HashSet<String>,
    /// The root of the crate that spells out the standard library's structs, once one is needed.
    pub(super) standard_types: Option<ModuleId>,
    /// How deep the default that is being worked out has gone.
    pub(super) depth: usize,
}

/// A type that is to be defined.
pub(super) struct Subject {
    pub(super) name: String,
    pub(super) item: ItemId,
    pub(super) scope: Scope,
}

/// Where a type is used.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub(super) module: ModuleId,
    pub(super) span: Span,
}

impl<'a> Reader<'a> {
    pub(super) fn new(project: Project<'a>, selection: &'a Selection) -> Self {
        let (types, gaps, derives, claimed, pending, named_only) = Default::default();
        Reader {
            project,
            selection,
            types,
            gaps,
            derives,
            claimed,
            pending,
            named_only,
            standard_types: None,
            depth: 0,
        }
    }

    /// Defines the input's stored types, and those that they hold.
    pub(super) fn define_roots(&mut self) -> Outcome<()> {
        for item in self.project.own_types() {
            let qualname = self.qualname(item);
            if self.selection.includes(&qualname) && self.is_stored(item)? {
                self.claim(item, Vec::new(), String::new())?;
            }
        }
        while let Some(subject) = self.pending.pop_front() {
            let mut definition = self.define(&subject)?;
            let own = subject.scope.own.as_ref().map_or(&[][..], Ty::arguments);
            definition.is_generic = own.contains(&Ty::Open);
            definition.is_chosen = !definition.is_instance() && self.selection.chooses(&definition.qualname);
            self.add(definition);
        }
        Ok(())
    }

    fn qualname(&self, item: ItemId) -> String {
        self.project.path(item).join(".")
    }

    pub(super) fn add(&mut self, definition: Definition) {
        let order = self.types.len();
        self.types.insert(definition.name.clone(), Definition { order, ..definition });
    }

    pub(super) fn definition(&self, name: &str, body: Body, origin: Origin) -> Definition {
        let mut definition = Definition::new(name, body, origin);
        definition.qualname = unmarked(name);
        definition.storage.reading = Reading::Exact;
        definition
    }

    /// Sees that a type is defined, and gives its name.
    fn claim(&mut self, item: ItemId, arguments: Vec<Ty>, brackets: String) -> Outcome<String> {
        let name = marked(&self.qualname(item)) + &brackets;
        if self.claimed.insert(name.clone()) {
            let scope = self.project.scope(item, &arguments)?;
            self.pending.push_back(Subject { name: name.clone(), item, scope });
        }
        Ok(name)
    }

    /// The stored form of `ty`.
    pub(super) fn stored(&mut self, ty: &Ty, site: Site) -> Outcome<Type> {
        self.project.spend(1, site.span)?;
        Ok(match ty {
            Ty::Defined(item, arguments) => self.defined(*item, arguments, site)?,
            Ty::Foreign(path, arguments) => self.foreign(path, arguments, site)?,
            Ty::Tuple(items) if items.is_empty() => Type::Null,
            Ty::Tuple(items) => Type::Tuple(self.all_stored(items, site)?),
            Ty::Array(item, length) => {
                let item = self.stored(item, site)?;
                self.array(item, *length, site)?
            }
            Ty::Slice(item) => Type::List(Box::new(self.stored(item, site)?)),
            Ty::Number(number) => Type::literal(&lockstep_model::Value::Int(*number)),
            Ty::Open => Type::Any,
            Ty::Unknown(digest) => self.by_name(format!("type {digest}"), site),
        })
    }

    pub(super) fn all_stored(&mut self, types: &[Ty], site: Site) -> Outcome<Vec<Type>> {
        types.iter().map(|ty| self.stored(ty, site)).collect()
    }

    pub(super) fn array(&mut self, item: Type, length: usize, site: Site) -> Outcome<Type> {
        if length > LONGEST_ARRAY {
            return Ok(self.by_name(format!("[{item}; {length}]"), site));
        }
        self.project.spend(length * item.parts().count(), site.span)?;
        Ok(Type::Tuple(vec![item; length]))
    }

    /// Some encodings tell `Some(None)` from `None`, so an inner option is a type of its own.
    pub(super) fn optional(&mut self, inner: Type, site: Site) -> Type {
        if !matches!(inner, Type::Optional(_) | Type::Null) {
            return Type::Optional(Box::new(inner));
        }
        let name = format!("Some[{inner}]");
        self.add(self.definition(&name, Body::Alias(inner), Origin::at(self.location(site.span))));
        Type::Optional(Box::new(Type::Named(name)))
    }

    pub(super) fn defined(&mut self, item: ItemId, arguments: &[Ty], site: Site) -> Outcome<Type> {
        if self.selection.excludes(&self.qualname(item)) {
            return Ok(Type::Opaque(self.project.name(item).to_owned()));
        }
        if arguments.iter().all(|argument| *argument == Ty::Open) {
            return Ok(Type::Named(self.claim(item, arguments.to_vec(), String::new())?));
        }
        if arguments.iter().flat_map(Ty::parts).count() > MAX_ARGUMENT_PARTS {
            let message = format!("the arguments of this type grow past the limit of {MAX_ARGUMENT_PARTS} types");
            return Err(Diagnostic::error(RUST_LIMIT, message).at(self.location(site.span)));
        }
        let spelled = Vec::from_iter(arguments.iter().map(|argument| self.argument_name(argument)));
        let brackets = format!("[{}]", spelled.join(", "));
        if !self.claimed.contains(&(marked(&self.qualname(item)) + &brackets)) {
            self.project.spend(STEPS_PER_INSTANCE, site.span)?;
        }
        Ok(Type::Named(self.claim(item, arguments.to_vec(), brackets)?))
    }

    /// An argument may only be a marker, so naming it must not make it a stored type.
    fn argument_name(&self, argument: &Ty) -> String {
        let inner = Vec::from_iter(argument.arguments().iter().map(|inner| self.argument_name(inner)));
        let head = match argument {
            Ty::Defined(item, _) => marked(&self.qualname(*item)),
            Ty::Foreign(path, _) => super::foreign::short_name(path),
            Ty::Tuple(_) => "Tuple".to_owned(),
            Ty::Array(_, length) => format!("Array{length}"),
            Ty::Slice(_) => "Slice".to_owned(),
            Ty::Number(number) => number.to_string(),
            Ty::Open => "_".to_owned(),
            Ty::Unknown(digest) => digest.clone(),
        };
        if inner.is_empty() { head } else { format!("{head}[{}]", inner.join(", ")) }
    }

    /// A type that nothing defines or imports may be made by a macro that could not be expanded.
    pub(super) fn unknown_name(&mut self, path: &[String], arguments: &[Ty], site: Site) -> Outcome<Type> {
        let mut name = super::foreign::short_name(path);
        if !arguments.is_empty() {
            let arguments = Vec::from_iter(self.all_stored(arguments, site)?.iter().map(Type::to_string));
            name += &format!("[{}]", arguments.join(", "));
        }
        let is_own = path.len() == 1 || matches!(path[0].as_str(), "crate" | "self" | "super");
        let calls = self.project.unexpanded_with(&path[path.len() - 1]).to_vec();
        if is_own && !calls.is_empty() {
            name += &format!(" {}", self.project.digest(&calls, &[], Reach::Types)?);
        }
        Ok(self.by_name(name, site))
    }

    fn by_name(&mut self, name: String, site: Site) -> Type {
        if self.named_only.insert(name.clone()) {
            let subject = unmarked(&name);
            let message = format!("the stored form of `{subject}` is not known, so it is compared by name");
            self.add_gap(
                GapKind::Type,
                &subject,
                Diagnostic::error(UNSUPPORTED_TYPE, message),
                self.location(site.span),
            );
        }
        Type::Opaque(name)
    }

    pub(super) fn add_gap(&mut self, kind: GapKind, subject: &str, cause: Diagnostic, at: Location) {
        let key = (at.source.path().to_owned(), at.span.start, subject.to_owned());
        self.gaps.entry(key).or_insert(Gap { kind, subject: subject.to_owned(), cause: cause.at(at) });
    }

    /// Code that is not run, which is also noted as a gap.
    pub(super) fn code(&mut self, kind: &str, name: &str, effect: Effect, digest: String, at: Location) -> Code {
        let cause = Diagnostic::error(UNGUARDED_CODE, format!("the {kind} `{name}` is known only by its digest"));
        self.add_gap(GapKind::Code, name, cause, at.clone());
        let hides_form = Unrecorded(matches!(effect, Effect::Writes | Effect::Unknown));
        Code { kind: kind.to_owned(), name: name.to_owned(), effect, digest, hides_form, origin: Origin::at(at) }
    }

    pub(super) fn location(&self, span: Span) -> Location {
        self.project.files().location(span)
    }

    pub(super) fn origin(&self, span: Span, attributes: &[syn::Attribute]) -> Origin {
        let mut lines = Vec::new();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("doc")) {
            if let syn::Meta::NameValue(doc) = &attribute.meta
                && let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) = &doc.value
            {
                let text = text.value();
                lines.push(text.strip_prefix(' ').unwrap_or(&text).to_owned());
            }
        }
        let doc = lines.join("\n").trim().to_owned();
        Origin { location: self.location(span), doc: (!doc.is_empty()).then_some(doc) }
    }
}
