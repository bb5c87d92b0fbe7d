//! Digests of code that is not run, with all the code of the project that it uses.

mod tree;

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use lockstep_core::{Span, sha256_hex};
use rustc_hash::FxHashMap;

use self::tree::{NAME_MARK, Tree};
use crate::{Assign, Binding, ClassRef, Expr, ExprKind, Function, Module, Project, Stmt, StmtKind, Symbol};

const DIGITS: usize = 16;
/// The methods through which naming a class runs its code.
const CLASS_ENTRIES: &[&str] = &["__new__", "__init__", "__call__"];

/// Something to take a digest of.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Piece {
    /// The expression at this place.
    Expr(Module, Span),
    /// The statement at this place. A function's name and decorators are no part of it.
    Statement(Module, Span),
    /// Text that counts as it is.
    Label(String),
}

/// What some code comes to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Digest {
    /// It changes with the syntax tree of the code, and of each function, method and variable that the code names.
    /// Layout, comments, docstrings, logging, annotations of functions, and the names of those helpers do not count.
    pub hex: String,
    /// The full names of what it uses from outside the project.
    pub outside_names: BTreeSet<String>,
}

/// Takes digests in one project, and remembers what it has parsed.
pub struct Digests<'p> {
    project: &'p Project<'p>,
    trees: RefCell<FxHashMap<Piece, Rc<Tree>>>,
    indexes: RefCell<FxHashMap<Module, Rc<Index>>>,
    /// The digests that do not depend on a receiver.
    known: RefCell<FxHashMap<Vec<Piece>, Digest>>,
}

/// What a module holds, by name.
#[derive(Default)]
struct Index {
    /// The methods of its classes.
    methods: FxHashMap<String, Vec<Arc<Function>>>,
    /// Its own statements that may change what a name holds, such as `name.update(...)` or `name[key] = value`.
    changes: FxHashMap<String, Vec<Span>>,
}

/// One digest in the making.
struct Walk<'d, 'p> {
    digests: &'d Digests<'p>,
    receiver: Option<&'d ClassRef>,
    uses_receiver: bool,
    /// A helper goes by the number that it got when it was first met.
    numbers: FxHashMap<Piece, usize>,
    pending: VecDeque<Piece>,
    text: String,
    outside_names: BTreeSet<String>,
}

impl Piece {
    /// An expression of `module`.
    pub fn expr(module: &Module, expr: &Expr) -> Piece {
        Piece::Expr(module.clone(), expr.span)
    }

    /// A function, and its decorators.
    pub fn function(module: &Module, function: &Function) -> Vec<Piece> {
        let decorators = function.decorators.iter().map(|decorator| Piece::expr(module, decorator));
        decorators.chain([Piece::Statement(module.clone(), function.span)]).collect()
    }
}

impl<'p> Digests<'p> {
    /// Digests of the code in `project`.
    pub fn new(project: &'p Project<'p>) -> Self {
        Digests { project, trees: RefCell::default(), indexes: RefCell::default(), known: RefCell::default() }
    }

    /// One digest of all the pieces. `receiver` is the class whose attributes a method's first parameter has.
    pub fn of(&self, pieces: &[Piece], receiver: Option<&ClassRef>) -> Digest {
        if let Some(known) = self.known.borrow().get(pieces) {
            return known.clone();
        }
        let (numbers, text, outside_names) = Default::default();
        let pending = pieces.iter().cloned().collect();
        let mut walk = Walk { digests: self, receiver, uses_receiver: false, numbers, pending, text, outside_names };
        while let Some(piece) = walk.pending.pop_front() {
            walk.add(&piece);
        }
        let digest = Digest { hex: sha256_hex(&walk.text)[..DIGITS].to_owned(), outside_names: walk.outside_names };
        if !walk.uses_receiver {
            self.known.borrow_mut().insert(pieces.to_vec(), digest.clone());
        }
        digest
    }

    /// The statements at the top level of `module` that may change what `name` holds, without binding it anew.
    pub fn changes(&self, module: &Module, name: &str) -> Vec<Span> {
        self.index(module).changes.get(name).cloned().unwrap_or_default()
    }

    fn tree(&self, piece: &Piece) -> Rc<Tree> {
        let parse = || match piece {
            Piece::Expr(module, span) => Tree::of_expression(module, *span),
            Piece::Statement(module, span) => Tree::of_statement(module, *span),
            Piece::Label(text) => Tree { text: text.escape_debug().to_string(), ..Tree::default() },
        };
        self.trees.borrow_mut().entry(piece.clone()).or_insert_with(|| parse().into()).clone()
    }

    fn index(&self, module: &Module) -> Rc<Index> {
        self.indexes.borrow_mut().entry(module.clone()).or_insert_with(|| Index::of(module).into()).clone()
    }
}

impl Index {
    fn of(module: &Module) -> Index {
        let mut index = Index::default();
        Stmt::walk(module.body(), &mut |statement| {
            let changed: Vec<&Expr> = match &statement.kind {
                StmtKind::Class(class) => {
                    for name in class.bindings.names() {
                        if let Some(Binding::Function(method)) = class.bindings.get(name) {
                            index.methods.entry(name.to_owned()).or_default().push(method.clone());
                        }
                    }
                    return;
                }
                StmtKind::Assign(assign) => assign.targets.iter().filter(|target| target.as_name().is_none()).collect(),
                StmtKind::AugAssign(target, ..) => vec![target],
                StmtKind::Delete(targets) => targets.iter().filter(|target| target.as_name().is_none()).collect(),
                StmtKind::Expr(Expr { kind: ExprKind::Call(call), .. }) => match call.function.as_name() {
                    Some("setattr" | "delattr") => call.arguments.iter().take(1).collect(),
                    Some(_) => return,
                    None => vec![&call.function],
                },
                _ => return,
            };
            for name in changed.into_iter().filter_map(root_name) {
                index.changes.entry(name.to_owned()).or_default().push(statement.span);
            }
        });
        index
    }
}

/// The `a` of `a.b[c].d()`.
fn root_name(mut expr: &Expr) -> Option<&str> {
    loop {
        expr = match &expr.kind {
            ExprKind::Attribute(inner, _) | ExprKind::Subscript(inner, _) => inner,
            ExprKind::Call(call) => &call.function,
            _ => return expr.as_name(),
        };
    }
}

impl Walk<'_, '_> {
    fn add(&mut self, piece: &Piece) {
        let tree = self.digests.tree(piece);
        let mut names = tree.names.iter();
        for between in tree.text.split(NAME_MARK) {
            self.text += between;
            if let (Some(name), Piece::Expr(module, span) | Piece::Statement(module, span)) = (names.next(), piece) {
                // An expression in the body of a class sees the names of that class.
                let place = matches!(piece, Piece::Expr(..)).then_some(*span);
                self.name(module, place, &tree, name);
            }
        }
        self.text.push('\n');
    }

    fn name(&mut self, module: &Module, place: Option<Span>, tree: &Tree, dotted: &[String]) {
        let project = self.digests.project;
        let [root, attributes @ ..] = dotted else { return };
        let mut symbol = match (tree.imports.get(root), place) {
            (Some(imported), _) => project.resolve_absolute(imported),
            _ if root.is_empty() || tree.locals.contains(root) => {
                self.text += root;
                let is_own = tree.receiver.as_ref() == Some(root) || root.is_empty();
                return self.attributes(module, attributes, is_own);
            }
            (_, Some(span)) => project.resolve(module, &Expr { span, kind: ExprKind::Name(root.clone()) }),
            _ => project.resolve_name(module, root),
        };
        let mut attributes = attributes;
        while let ([first, rest @ ..], Symbol::Module(_) | Symbol::Class(_)) = (attributes, &symbol) {
            match project.member(&symbol, first) {
                Symbol::Unknown => break,
                member => (symbol, attributes) = (member, rest),
            }
        }
        match &symbol {
            Symbol::External(name) => {
                let name = [name].into_iter().chain(attributes).map(String::as_str).collect::<Vec<_>>().join(".");
                self.text += name.strip_prefix("typing_extensions").or(name.strip_prefix("typing")).unwrap_or(&name);
                self.outside_names.insert(name);
                return;
            }
            Symbol::Function(home, function) => self.follow(Piece::function(home, function)),
            Symbol::Variable(home, name, binding) => self.variable(home, name, binding),
            Symbol::Class(class) => {
                self.text += &class.class.name;
                for entry in CLASS_ENTRIES {
                    self.member(class, entry);
                }
                return self.attributes(&class.module, attributes, false);
            }
            Symbol::Module(_) | Symbol::Unknown => self.text += root,
        }
        self.attributes(module, attributes, false);
    }

    /// Attributes of a value whose class is not known, or with `is_own`, of one that may be the receiver.
    fn attributes(&mut self, module: &Module, attributes: &[String], is_own: bool) {
        for (position, name) in attributes.iter().enumerate() {
            self.text.push('.');
            if is_own && position == 0 {
                self.uses_receiver = true;
                if self.receiver.is_some_and(|receiver| self.member(receiver, name)) {
                    continue;
                }
            }
            self.text += name;
            // Any method of that name in the module may be meant.
            for method in self.digests.index(module).methods.get(name).into_iter().flatten() {
                self.follow(Piece::function(module, method));
            }
        }
    }

    /// Follows the methods or the constant that `class` has under `name`, and says whether it has any.
    fn member(&mut self, class: &ClassRef, name: &str) -> bool {
        let mut pieces = Vec::new();
        // `super()` may reach the methods that the first one overrides.
        for owner in self.digests.project.mro(class).unwrap_or_default().iter().filter_map(crate::Ancestor::as_class) {
            for binding in owner.class.bindings.all(name) {
                match binding {
                    Binding::Function(method) => pieces.extend(Piece::function(&owner.module, method)),
                    Binding::Assign(assign) if is_class_constant(&owner.module, assign) => {
                        pieces.extend(assign.value.iter().map(|value| Piece::expr(&owner.module, value)));
                    }
                    _ => {}
                }
            }
        }
        let has_any = !pieces.is_empty();
        self.follow(pieces);
        has_any
    }

    fn variable(&mut self, module: &Module, name: &str, binding: &Binding) {
        let at_top = module.bindings().all(name);
        let is_at_top = at_top.iter().any(|other| other.span() == binding.span());
        let mut pieces = Vec::new();
        for binding in if is_at_top { at_top } else { std::slice::from_ref(binding) } {
            match binding {
                Binding::Assign(assign) => pieces.extend(assign.value.iter().map(|value| Piece::expr(module, value))),
                Binding::TypeAlias(alias) => pieces.push(Piece::expr(module, &alias.value)),
                Binding::Function(function) => pieces.extend(Piece::function(module, function)),
                Binding::Import(_) => {}
                other => {
                    let around = module.body().iter().find(|it| it.span.range().contains(&other.span().range().start));
                    pieces.extend(around.map(|statement| Piece::Statement(module.clone(), statement.span)));
                }
            }
        }
        if is_at_top {
            pieces.extend(
                self.digests.changes(module, name).into_iter().map(|span| Piece::Statement(module.clone(), span)),
            );
        }
        self.follow(pieces);
    }

    fn follow(&mut self, pieces: Vec<Piece>) {
        for piece in pieces {
            let next = self.numbers.len();
            let number = *self.numbers.entry(piece.clone()).or_insert(next);
            self.text += &format!("#{number}");
            if number == next {
                self.pending.push_back(piece);
            }
        }
    }
}

/// Whether an assignment in a class gives a constant, and not a field's default.
fn is_class_constant(module: &Module, assign: &Assign) -> bool {
    let is_private = assign.name().is_some_and(|name| name.starts_with('_'));
    let is_constant =
        |annotation: &Expr| ["ClassVar", "Final"].iter().any(|it| module.text(annotation.span).contains(it));
    is_private || assign.annotation.as_ref().is_none_or(is_constant)
}
