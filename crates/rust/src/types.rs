//! Types, with their names resolved, their aliases expanded and their parameters filled in.

use lockstep_core::Diagnostic;
use proc_macro2::Span;
use quote::ToTokens;
use syn::spanned::Spanned;

use crate::syntax::{Syntax, refuse_deep, ungrouped};
use crate::tokens::list;
use crate::{ItemId, ModuleId, Namespace, Project, Reach, Resolved, name_of, segments};

/// A type. A reference is the type that it refers to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// A struct or an enum whose source is at hand, with all its arguments.
    Defined(ItemId, Vec<Ty>),
    /// Any other named type, as [`Resolved::Foreign`] names it, with the arguments that are written.
    Foreign(Vec<String>, Vec<Ty>),
    /// A tuple.
    Tuple(Vec<Ty>),
    /// An array of so many items.
    Array(Box<Ty>, usize),
    /// A slice.
    Slice(Box<Ty>),
    /// An integer that is an argument.
    Number(i128),
    /// A parameter that has no argument, or `_`.
    Open,
    /// What only a compiler could work out, by a digest of all that it may rest on.
    Unknown(String),
}

/// What the names in a type mean.
#[derive(Clone, Debug)]
pub struct Scope {
    /// Where paths start.
    pub module: ModuleId,
    /// What `Self` is.
    pub own: Option<Ty>,
    arguments: Vec<(String, Ty)>,
}

impl Scope {
    /// The scope of a module, which has no parameters.
    pub fn of(module: ModuleId) -> Scope {
        Scope { module, own: None, arguments: Vec::new() }
    }

    fn argument(&self, name: &str) -> Option<&Ty> {
        if name == "Self" { self.own.as_ref() } else { self.arguments.iter().find(|it| it.0 == name).map(|it| &it.1) }
    }
}

impl Ty {
    /// The types directly inside it.
    pub fn arguments(&self) -> &[Ty] {
        match self {
            Ty::Defined(_, all) | Ty::Foreign(_, all) | Ty::Tuple(all) => all,
            Ty::Array(item, _) | Ty::Slice(item) => std::slice::from_ref(item),
            Ty::Number(_) | Ty::Open | Ty::Unknown(_) => &[],
        }
    }

    /// The type itself and every type inside it.
    pub fn parts(&self) -> Vec<&Ty> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(ty) = all.get(next).copied() {
            all.extend(ty.arguments());
            next += 1;
        }
        all
    }

    /// The structs and enums in it.
    pub fn items(&self) -> Vec<ItemId> {
        self.parts()
            .into_iter()
            .filter_map(|ty| if let Ty::Defined(item, _) = ty { Some(*item) } else { None })
            .collect()
    }
}

impl Project<'_> {
    /// The scope inside a type or an alias with these arguments. A parameter without one takes its default.
    pub fn scope(&mut self, item: ItemId, arguments: &[Ty]) -> Result<Scope, Diagnostic> {
        let (entry, mut scope) = (self.items[item.0].entry.clone(), Scope::of(self.module(item)));
        let parameters = match &entry.syntax {
            Syntax::Data(declaration) => Some(&declaration.generics.params),
            Syntax::Alias(alias) => Some(&alias.0.params),
            _ => None,
        };
        let mut given = arguments.iter().cloned();
        for parameter in parameters.into_iter().flatten() {
            let (name, argument) = match parameter {
                syn::GenericParam::Type(it) => (
                    &it.ident,
                    match (given.next(), &it.default) {
                        (None, Some((_, default))) => Some(self.ty(default, &scope)?),
                        (given, _) => given,
                    },
                ),
                syn::GenericParam::Const(it) => (
                    &it.ident,
                    match (given.next(), &it.default) {
                        (None, Some((_, default))) => Some(self.constant(default, &scope)?),
                        (given, _) => given,
                    },
                ),
                syn::GenericParam::Lifetime(_) => continue,
            };
            scope.arguments.push((name_of(name), argument.unwrap_or(Ty::Open)));
        }
        let owner = if self.items[item.0].is_type { Some(item) } else { self.items[item.0].owner };
        scope.own = owner.map(|owner| Ty::Defined(owner, scope.arguments.iter().map(|it| it.1.clone()).collect()));
        Ok(scope)
    }

    /// The scope inside an item that is given no arguments.
    pub fn generic_scope(&mut self, item: ItemId) -> Result<Scope, Diagnostic> {
        self.scope(item, &[])
    }

    /// What `written` means in `scope`.
    pub fn ty(&mut self, written: &syn::Type, scope: &Scope) -> Result<Ty, Diagnostic> {
        let written = ungrouped(written);
        let span = match written {
            syn::Type::Path(it) => it.path.segments.last().map_or_else(Span::call_site, |last| last.ident.span()),
            _ => written.span(),
        };
        self.nested(span, |this| {
            Ok(match written {
                syn::Type::Path(path) if path.qself.is_none() => this.named(&path.path, scope, span)?,
                syn::Type::Tuple(tuple) => {
                    Ty::Tuple(tuple.elems.iter().map(|item| this.ty(item, scope)).collect::<Result<_, _>>()?)
                }
                syn::Type::Slice(slice) => Ty::Slice(Box::new(this.ty(&slice.elem, scope)?)),
                syn::Type::Array(array) => match this.integer(&array.len, scope).map(usize::try_from) {
                    Some(Ok(length)) => Ty::Array(Box::new(this.ty(&array.elem, scope)?), length),
                    _ => this.unknown(written, scope)?,
                },
                syn::Type::Infer(_) => Ty::Open,
                syn::Type::Macro(call) => match this.expanded_type(&call.mac, scope.module, span)? {
                    Some(expanded) => this.ty(&expanded, scope)?,
                    None => this.unknown(written, scope)?,
                },
                _ => this.unknown(written, scope)?,
            })
        })
    }

    fn expanded_type(
        &mut self,
        call: &syn::Macro,
        module: ModuleId,
        span: Span,
    ) -> Result<Option<syn::Type>, Diagnostic> {
        let Some(definition) = self.macro_named(module, &segments(&call.path))? else { return Ok(None) };
        let Some(tokens) = self.expand(definition, &list(call.tokens.clone()), span)? else { return Ok(None) };
        refuse_deep(&list(tokens.clone())).map_err(|error| self.files.error(&error))?;
        Ok(syn::parse2(tokens).ok())
    }

    fn named(&mut self, path: &syn::Path, scope: &Scope, span: Span) -> Result<Ty, Diagnostic> {
        let names = segments(path);
        match scope.argument(&names[0]) {
            Some(argument) if names.len() == 1 => {
                self.spend(argument.parts().len(), span)?;
                return Ok(argument.clone());
            }
            Some(Ty::Open) => return Ok(Ty::Open),
            Some(_) => return self.unknown(path, scope),
            None => {}
        }
        let mut arguments = Vec::new();
        if let Some(syn::PathArguments::AngleBracketed(written)) = path.segments.last().map(|last| &last.arguments) {
            for argument in &written.args {
                match argument {
                    syn::GenericArgument::Type(ty) => arguments.push(self.ty(ty, scope)?),
                    syn::GenericArgument::Const(value) => arguments.push(self.constant(value, scope)?),
                    _ => {}
                }
            }
        }
        Ok(match self.resolve(scope.module, &names, Namespace::Types)? {
            Resolved::Item(item) => {
                let (inner, entry) = (self.scope(item, &arguments)?, self.items[item.0].entry.clone());
                match (&entry.syntax, inner.own.clone()) {
                    (Syntax::Alias(alias), _) => self.ty(&alias.1, &inner)?,
                    (_, Some(own)) => own,
                    _ => self.unknown(path, scope)?,
                }
            }
            Resolved::Foreign(foreign) => match self.resolve(scope.module, &names, Namespace::Values)? {
                // A constant that is an argument looks like a type.
                Resolved::Item(_) => self.constant(&syn::parse_quote!(#path), scope)?,
                _ => Ty::Foreign(foreign, arguments),
            },
            // A module may share its name with a primitive type.
            Resolved::Module(_) => Ty::Foreign(names, arguments),
            Resolved::Member(..) => self.unknown(path, scope)?,
        })
    }

    fn constant(&mut self, value: &syn::Expr, scope: &Scope) -> Result<Ty, Diagnostic> {
        self.integer(value, scope).map_or_else(|| self.unknown(value, scope), |number| Ok(Ty::Number(number)))
    }

    fn unknown(&mut self, written: &dyn ToTokens, scope: &Scope) -> Result<Ty, Diagnostic> {
        let arguments = Vec::from_iter(scope.arguments.iter().flat_map(|(_, argument)| argument.items()));
        Ok(Ty::Unknown(self.digest_of_tokens(written.to_token_stream(), scope, &arguments, Reach::Types)?))
    }

    /// The value of an integer that is made of literals, constants and arithmetic.
    pub fn integer(&mut self, value: &syn::Expr, scope: &Scope) -> Option<i128> {
        self.budget.enter().ok()?;
        let number = self.integer_nested(value, scope);
        self.budget.leave();
        number
    }

    fn integer_nested(&mut self, value: &syn::Expr, scope: &Scope) -> Option<i128> {
        use syn::{BinOp, Expr, ExprLit, Lit};
        match value {
            Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
            Expr::Lit(ExprLit { lit: Lit::Byte(byte), .. }) => Some(byte.value().into()),
            Expr::Group(syn::ExprGroup { expr, .. }) | Expr::Paren(syn::ExprParen { expr, .. }) => {
                self.integer(expr, scope)
            }
            Expr::Unary(it) if matches!(it.op, syn::UnOp::Neg(_)) => self.integer(&it.expr, scope)?.checked_neg(),
            Expr::Binary(binary) => {
                let (left, right) = (self.integer(&binary.left, scope)?, self.integer(&binary.right, scope)?);
                match binary.op {
                    BinOp::Add(_) => left.checked_add(right),
                    BinOp::Sub(_) => left.checked_sub(right),
                    BinOp::Mul(_) => left.checked_mul(right),
                    BinOp::Div(_) => left.checked_div(right),
                    BinOp::Shl(_) => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
                    BinOp::BitOr(_) => Some(left | right),
                    _ => None,
                }
            }
            Expr::Path(path) => {
                let names = segments(&path.path);
                if let ([_], Some(Ty::Number(number))) = (&names[..], scope.argument(&names[0])) {
                    return Some(*number);
                }
                let item = self.value_named(&names, scope)?;
                let (constant, inner) = (self.function(item)?, self.generic_scope(item).ok()?);
                self.integer(&constant.value, &inner)
            }
            _ => None,
        }
    }

    /// What the path of a value means in `scope`, where it may start with `Self` or an alias.
    pub fn resolve_value(&mut self, path: &[String], scope: &Scope) -> Result<Resolved, Diagnostic> {
        Ok(match (scope.argument(&path[0]), path) {
            (Some(Ty::Defined(item, _)), [_]) => Resolved::Item(*item),
            (Some(Ty::Defined(item, _)), [_, member]) => Resolved::Member(*item, member.clone()),
            _ => match self.resolve(scope.module, path, Namespace::Values)? {
                // A tuple struct's name is also its constructor.
                Resolved::Foreign(_) => self.resolve(scope.module, path, Namespace::Types)?,
                found => found,
            },
        })
    }

    /// The function or constant that a path names, if its source is at hand.
    pub fn value_named(&mut self, path: &[String], scope: &Scope) -> Option<ItemId> {
        match self.resolve_value(path, scope).ok()? {
            Resolved::Item(item) => Some(item).filter(|item| !self.items[item.0].is_type),
            Resolved::Member(owner, name) => self.members_named(owner, &name).first().copied(),
            _ => None,
        }
    }
}
