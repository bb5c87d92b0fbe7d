//! What stands around a class and cannot be read: bases that are not found, and decorators that are not run.

use lockstep_model::{Code, Effect};
use lockstep_python::{Ancestor, ClassRef, Function, Module, Piece, Symbol};

use super::library::{self, UNION_BASE};
use super::reader::{Base, Name};
use super::record::Model;
use super::types::FIND_HELP;
use super::unknown::{self, BASE_CLASS, hiding};
use super::{Builder, error, is_fatal};
use crate::codes;
use crate::gap::GapKind;

impl Builder<'_> {
    /// Whether an ancestor comes from a package that is not found, and so may make it a model.
    pub(super) fn has_unreadable_base(&self, class: &ClassRef) -> bool {
        self.reader.outside_bases(class).iter().any(is_unread)
    }

    /// The ancestors that could not be read, and the bases whose definition is in doubt, in the order of their names.
    pub(super) fn unread_bases(&mut self, class: &ClassRef) -> Vec<Code> {
        let (project, mut found) = (self.reader.project, Vec::new());
        for owner in self.reader.lineage(class).iter().take_while(|owner| owner.class.name != UNION_BASE) {
            for (expr, (base, _)) in owner.class.bases.iter().zip(self.reader.bases(owner)) {
                let text = || Vec::from_iter(owner.module.text(expr.head().span).split_whitespace()).join(" ");
                let (name, cause) = match (base, project.resolve_exactly(&owner.module, expr.head())) {
                    (_, Err(doubt)) => (text(), doubt),
                    (Base::Model(Model::Class(_)), _) => continue,
                    (Base::Model(built), _) if self.reader.record(&built).is_some() => continue,
                    (base, _) => {
                        let known = if let Base::Outside(name) = base { name.0 } else { String::new() };
                        let name = Name(if known.is_empty() { text() } else { known });
                        if !is_unread(&name) && expr.as_call().is_none() {
                            continue;
                        }
                        let message =
                            format!("cannot find the base class `{}`, which may have fields of its own", name.0);
                        let cause = error(&owner.module, lockstep_python::codes::UNRESOLVED_IMPORT, expr.span, message);
                        (name.last().to_owned(), cause.help(FIND_HELP))
                    }
                };
                // A base that is only named goes by that name, from whichever module it comes.
                let is_named =
                    expr.dotted_name().is_some() && cause.code() == lockstep_python::codes::UNRESOLVED_IMPORT;
                let digest =
                    if is_named { name.clone() } else { self.reader.digest(&[Piece::expr(&owner.module, expr)], None) };
                found.push(hiding(
                    unknown::code(BASE_CLASS, &name, Effect::Unknown, digest, owner.module.source().at(expr.span)),
                    true,
                ));
                match is_fatal(&cause, &owner.module) {
                    true => self.errors.push(cause),
                    false => self.add_gap(GapKind::Mixin, &name, cause),
                }
            }
        }
        found.sort_by(|one, other| one.name.cmp(&other.name));
        found.dedup_by(|one, other| one.name == other.name);
        found
    }

    /// Each decorator, of the class or of an ancestor, that may change it.
    pub(super) fn unknown_decorators(&mut self, class: &ClassRef) -> Vec<Code> {
        let (project, mut found) = (self.reader.project, Vec::new());
        // A union's arms are its annotations, whatever its decorator.
        if project.mro(class).is_ok_and(|order| order.iter().map(Ancestor::name).any(|name| name.ends_with(UNION_BASE)))
        {
            return found;
        }
        for owner in self.reader.lineage(class).iter().rev() {
            for decorator in project.decorators(owner) {
                let is_harmless = match &decorator.target {
                    Symbol::Function(module, function) => returns_its_argument_as_it_is(module, function),
                    other => library::is_known(&Name::of(other)),
                };
                if is_harmless {
                    continue;
                }
                let name = decorator.target.full_name().unwrap_or_else(|| owner.module.text(decorator.span).to_owned());
                let digest = self.reader.digest(&[Piece::Expr(owner.module.clone(), decorator.span)], None);
                let location = owner.module.source().at(decorator.span);
                found.push(unknown::code("decorator", Name(name.clone()).last(), Effect::Unknown, digest, location));
                let message = format!("`{name}` is not run, so what it does to `{}` is not known", owner.class.name);
                self.add_gap(
                    GapKind::Decorator,
                    &name,
                    error(&owner.module, codes::UNKNOWN_DECORATOR, decorator.span, message),
                );
            }
        }
        found.dedup_by(|one, other| one.digest == other.digest);
        found
    }
}

fn is_unread(base: &Name) -> bool {
    !library::is_known(base) && base.last() != UNION_BASE
}

/// Whether a decorator only notes the class somewhere, as a registry's does.
fn returns_its_argument_as_it_is(module: &Module, function: &Function) -> bool {
    let Some(first) = function.parameters.first().map(|parameter| parameter.name.as_str()) else { return false };
    let (is_first, text) = (|span| module.text(span) == first, module.text(function.span));
    let reaches_inside = text.match_indices(&format!("{first}.")).any(|(at, found)| {
        let rest = &text[at + found.len()..];
        !["__name__", "__qualname__", "__module__", "__doc__"].iter().any(|harmless| rest.starts_with(harmless))
    });
    function.body.returns.iter().all(|result| result.is_some_and(|result| is_first(result.span)))
        && !function.body.locals.iter().any(|store| is_first(store.name))
        && !reaches_inside
        && !text.contains("setattr(")
}
