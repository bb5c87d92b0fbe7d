//! Bases, method resolution order and member lookup.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use lockstep_core::Diagnostic;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::resolve::{Lookup, Search};
use super::{Project, Symbol};
use crate::lower::Frames;
use crate::{Binding, Class, Expr, ExprKind, Module, codes, mangle, merge_orders, standard};

/// The longest method resolution order that is worked out.
pub const MAX_ANCESTORS: usize = 200;

const GENERIC: &str = "typing.Generic";

/// A class together with its module.
#[derive(Clone)]
#[non_exhaustive]
pub struct ClassRef {
    /// The module that defines it.
    pub module: Module,
    /// Its definition.
    pub class: Arc<Class>,
}

/// A class in a list of bases or in a method resolution order.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ancestor {
    /// One under the roots.
    Class(ClassRef),
    /// One outside them, by its dotted name.
    External(String),
    /// One that is computed, by its source text.
    Unknown(String),
}

/// The answer to a question that source alone may not settle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    /// Certainly.
    Yes,
    /// Certainly not.
    No,
    /// It depends on something that was not read.
    Unknown,
}

/// An attribute of a class.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Member {
    /// The class that binds it. `owner.class.bindings.all(name)` has its overloads.
    pub owner: ClassRef,
    /// What binds it.
    pub binding: Binding,
    /// False if a class that was not read comes earlier in the order, and so might override it.
    pub is_certain: bool,
}

impl ClassRef {
    /// `class`, which `module` defines.
    pub fn new(module: &Module, class: &Arc<Class>) -> Self {
        Self { module: module.clone(), class: class.clone() }
    }

    /// Such as `package.module.Outer.Inner`.
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.module.name(), self.class.qualname)
    }

    /// What its bases and decorators are looked up in.
    pub(super) fn frames(&self) -> &Frames {
        if self.class.qualname.contains("<locals>") { self.module.local_frames() } else { self.module.frames() }
    }

    /// What its body binds to the attribute `name`, which is mangled if it is private.
    fn own_member(&self, name: &str) -> Option<&Binding> {
        let unmangled = || name.strip_prefix('_')?.strip_prefix(self.class.name.trim_start_matches('_'));
        let private =
            || self.class.bindings.get(unmangled().filter(|written| mangle(&self.class.name, written) == name)?);
        self.class.bindings.get(name).or_else(private)
    }

    fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::error(codes::PYTHON_MRO, format!("`{}` {message}", self.class.name))
            .at(self.module.source().at(self.class.name_span))
    }
}

impl PartialEq for ClassRef {
    fn eq(&self, other: &Self) -> bool {
        self.class.span == other.class.span && self.module == other.module
    }
}

impl Eq for ClassRef {}

impl Hash for ClassRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.module, self.class.span).hash(state);
    }
}

impl fmt::Debug for ClassRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ClassRef({:?})", self.full_name())
    }
}

impl Ancestor {
    /// Its dotted name, or the text of a computed one.
    pub fn name(&self) -> String {
        match self {
            Self::Class(class) => class.full_name(),
            Self::External(name) | Self::Unknown(name) => name.clone(),
        }
    }

    /// The class, if it is under the roots.
    pub fn as_class(&self) -> Option<&ClassRef> {
        match self {
            Self::Class(class) => Some(class),
            _ => None,
        }
    }

    fn is(&self, dotted: &str) -> bool {
        matches!(self, Self::External(name) if name == dotted)
    }
}

impl Project<'_> {
    /// The C3 method resolution order, from the class itself, without `object`.
    ///
    /// It is an error if there is none. Outside the roots, only the bases of builtins and of the common classes of
    /// `abc`, `collections`, `enum` and `typing` are known. `typing.List` and the like stand before their classes.
    pub fn mro(&self, class: &ClassRef) -> Result<Arc<[Ancestor]>, Diagnostic> {
        self.search().mro(class)
    }

    /// The attribute `name` of the first class in the order that binds or annotates it.
    pub fn lookup(&self, class: &ClassRef, name: &str) -> Option<Member> {
        self.search().lookup(class, name)
    }

    /// `super(defining, instance).name`, where `instance` is of the class `receiver`.
    ///
    /// `super()` in a method means the class that defines the method, whatever the receiver is.
    pub fn lookup_super(&self, defining: &ClassRef, receiver: &ClassRef, name: &str) -> Option<Member> {
        let order = self.mro(receiver).ok()?;
        let position = order.iter().position(|ancestor| ancestor.as_class() == Some(defining))?;
        first_member(&order[position + 1..], name)
    }

    /// The functions that the class has or inherits from under the roots, by name.
    pub fn methods(&self, class: &ClassRef) -> Vec<(String, Member)> {
        let order = self.search().mro_or_alone(class);
        let classes = order.iter().filter_map(Ancestor::as_class);
        let names: std::collections::BTreeSet<_> = classes
            .flat_map(|owner| owner.class.bindings.names().map(|name| mangle(&owner.class.name, name)))
            .collect();
        let members = names.into_iter().filter_map(|name| Some((name.to_string(), first_member(&order, &name)?)));
        members.filter(|(_, member)| matches!(member.binding, Binding::Function(_))).collect()
    }

    /// Whether the class is `base` or derives from it.
    ///
    /// `base` is a full name, the end of one (`Cell`, `cell.Cell`), or a name by which the class is imported.
    pub fn derives_from(&self, class: &ClassRef, base: &str) -> Answer {
        let Ok(order) = self.mro(class) else { return Answer::Unknown };
        let is_named =
            |name: String| name.strip_suffix(base).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        let is_imported_as_base = || {
            let meanings = [self.resolve_absolute(base), self.resolve_name(&class.module, base)];
            meanings.iter().filter_map(Symbol::full_name).any(|name| order.iter().any(|other| other.name() == name))
        };
        if base == "object" || order.iter().any(|ancestor| is_named(ancestor.name())) || is_imported_as_base() {
            return Answer::Yes;
        }
        let may_hide_base = |ancestor: &Ancestor| match ancestor {
            Ancestor::Class(_) => false,
            Ancestor::External(name) => standard::bases(name).is_none(),
            Ancestor::Unknown(_) => true,
        };
        if order.iter().any(may_hide_base) { Answer::Unknown } else { Answer::No }
    }
}

fn first_member(order: &[Ancestor], name: &str) -> Option<Member> {
    let mut is_certain = true;
    for ancestor in order {
        match ancestor {
            Ancestor::Class(owner) => {
                if let Some(binding) = owner.own_member(name) {
                    return Some(Member { owner: owner.clone(), binding: binding.clone(), is_certain });
                }
            }
            Ancestor::External(name) if standard::is_marker(name) => {}
            _ => is_certain = false,
        }
    }
    None
}

impl Search<'_, '_> {
    pub(super) fn lookup(&mut self, class: &ClassRef, name: &str) -> Option<Member> {
        match class.own_member(name) {
            Some(binding) => Some(Member { owner: class.clone(), binding: binding.clone(), is_certain: true }),
            None => first_member(&self.mro(class).ok()?, name),
        }
    }

    /// The order of each base but `object`. `Base[T]` counts as `Base`.
    fn inherited_orders(&mut self, class: &ClassRef) -> Result<Vec<Arc<[Ancestor]>>, Diagnostic> {
        let mut orders = Vec::with_capacity(class.class.bases.len());
        for expr in &class.class.bases {
            match self.base(&class.module, class.frames(), expr) {
                Some(Ancestor::Class(base)) => orders.push(self.mro(&base)?),
                Some(base) if base.is("builtins.object") => {}
                Some(base) => orders.push(standard_order(base)),
                None => orders.push(Arc::new([Ancestor::Unknown(class.module.text(expr.span).to_owned())])),
            }
        }
        if !class.class.type_parameters.is_empty() {
            orders.push(Arc::new([Ancestor::External(GENERIC.to_owned())]));
        }
        // As `__mro_entries__` does, `Generic[T]` gives way to a later generic base.
        if let Some(generic) = orders.iter().position(|order| order[0].is(GENERIC))
            && orders[generic + 1..].iter().any(|order| order.iter().any(|ancestor| ancestor.is(GENERIC)))
        {
            orders.remove(generic);
        }
        Ok(orders)
    }

    fn base(&mut self, module: &Module, frames: &Frames, mut expr: &Expr) -> Option<Ancestor> {
        while let ExprKind::Subscript(generic, _) = &expr.kind {
            expr = generic;
        }
        match self.expr(module, frames, expr) {
            Symbol::Class(class) => Some(Ancestor::Class(class)),
            Symbol::External(name) => Some(Ancestor::External(standard::canonical(name))),
            // `Alias = Base[int]`
            Symbol::Variable(module, _, Binding::Assign(assign)) => {
                let value = assign.value.as_ref().filter(|value| matches!(value.kind, ExprKind::Subscript(..)))?;
                self.guarded(&module, assign.span.start, |this| this.base(&module, module.frames(), value))?
            }
            _ => None,
        }
    }

    pub(super) fn mro_or_alone(&mut self, class: &ClassRef) -> Arc<[Ancestor]> {
        self.mro(class).unwrap_or_else(|_| Arc::new([Ancestor::Class(class.clone())]))
    }

    fn mro(&mut self, class: &ClassRef) -> Result<Arc<[Ancestor]>, Diagnostic> {
        if let Some(known) = self.project.orders.lock().get(class) {
            return Ok(known.clone());
        }
        if self.open_classes.contains(class) {
            self.cuts += 1;
            return Err(class.error("derives from itself"));
        }
        let too_many = |class: &ClassRef| class.error(&format!("has more than {MAX_ANCESTORS} ancestors"));
        if self.open_classes.len() > MAX_ANCESTORS || class.class.bases.len() > MAX_ANCESTORS {
            return Err(too_many(self.open_classes.first().unwrap_or(class)));
        }
        if !self.step() {
            return Err(class.error("has bases that take too many steps to work out"));
        }
        let (cuts, open) = (self.cuts, std::mem::take(&mut self.open));
        self.open_classes.push(class.clone());
        // Orders are shared by all questions, so they are always worked out in the same way.
        let (lookup, doubt) = (std::mem::replace(&mut self.lookup, Lookup::Lenient), self.doubt.take());
        let inherited = self.inherited_orders(class);
        (self.lookup, self.doubt) = (lookup, doubt);
        self.open_classes.pop();
        self.open = open;
        let order = linearise(Ancestor::Class(class.clone()), &inherited?)
            .ok_or_else(|| class.error("has bases that no method resolution order can satisfy"))?;
        if order.len() > MAX_ANCESTORS + 1 {
            return Err(too_many(self.open_classes.first().unwrap_or(class)));
        }
        // An order that was cut short depends on what else was being asked, and so on the order of threads.
        if self.follows_stars && self.cuts == cuts {
            self.project.orders.lock().insert(class.clone(), order.clone());
        }
        Ok(order)
    }
}

fn standard_order(class: Ancestor) -> Arc<[Ancestor]> {
    let bases = standard::bases(&class.name()).unwrap_or_default();
    let inherited: Vec<_> = bases.iter().map(|base| standard_order(Ancestor::External(base.clone()))).collect();
    linearise(class, &inherited).expect("the standard classes have an order")
}

/// A class's order, from those of its bases. `None` if the orders contradict one another, or a base is repeated.
fn linearise(class: Ancestor, inherited: &[Arc<[Ancestor]>]) -> Option<Arc<[Ancestor]>> {
    if let [only] = inherited {
        return Some([class].into_iter().chain(only.iter().cloned()).collect());
    }
    // Two computed bases may have one text and still differ.
    let mut seen = FxHashSet::default();
    let bases = inherited.iter().map(|order| &order[0]);
    let bases: Vec<_> =
        bases.filter(|base| !matches!(base, Ancestor::Unknown(_)) || seen.insert(*base)).cloned().collect();
    let lists = inherited.iter().map(|order| &**order).chain([&*bases]);
    [Some(class)].into_iter().chain(merge_orders(lists).map(Option::<&_>::cloned)).take(MAX_ANCESTORS + 2).collect()
}
