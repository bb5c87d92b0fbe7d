//! The value of a name or an attribute, unless something may have changed it.

use lockstep_core::{Diagnostic, Location};

use super::{Constants, Float, Outcome, Site, Value};
use crate::lower::Owner;
use crate::project::Lookup;
use crate::scopes::EditKind;
use crate::{Binding, ClassRef, Expr, ExprKind, Module, Symbol, codes};

/// A symbol, and each module and name on the way to it.
type Found = (Symbol, Vec<(Module, String)>);

impl Constants<'_> {
    pub(super) fn symbol(&self, site: Site<'_>, expr: &Expr) -> Outcome<Found> {
        let mut search = self.project.exact_search(if site.is_deferred { Lookup::Deferred } else { Lookup::Value });
        let symbol = search.finish(site.module, expr.span, |it| it.expr(site.module, site.module.frames(), expr))?;
        Ok((symbol, search.trail))
    }

    pub(super) fn reference(&mut self, site: Site<'_>, expr: &Expr) -> Outcome<Option<Value>> {
        if let ExprKind::Attribute(owner, name) = &expr.kind {
            match self.symbol(site, owner)?.0 {
                Symbol::Class(class) if self.project.is_enum(&class) => return self.member_named(&class, name),
                Symbol::Variable(..) | Symbol::Unknown => return Ok(self.value(site, owner)?.attribute(name)),
                _ => {}
            }
        }
        let (symbol, mut trail) = self.symbol(site, expr)?;
        let (module, name, assign) = match symbol {
            Symbol::Variable(module, name, Binding::Assign(assign)) => (module, name, assign),
            Symbol::External(name) => return Ok(standard_constant(&name)),
            _ => return Ok(None),
        };
        if let Some(Owner::Class(class)) = module.frames().around(assign.span.start).next() {
            let class = ClassRef::new(&module, class);
            // In the body of an enum, a member's name stands for its bare value.
            if let Some(value) = self.enums.get(&class).and_then(|open| open.bare_value(&name)) {
                return Ok(Some(value.clone()));
            }
        }
        let Some(written) = &assign.value else { return Ok(None) };
        let value = self.value(Site::of(&module), written)?;
        trail.push((site.module.clone(), expr.last_name().unwrap_or_default().to_owned()));
        let changes = changes(trail, value.is_mutable())?;
        if changes.is_empty() {
            return Ok(Some(value));
        }
        let message = format!("`{name}` may be changed after it is bound, so its value takes running Python");
        let error = Site::of(&module).error(codes::CHANGED_CONSTANT, assign.span, message);
        Err(changes.into_iter().fold(error, |error: Diagnostic, at| error.also(at, "this may change it")))
    }
}

/// The places that may change any of these variables, or what shares their value.
fn changes(mut pending: Vec<(Module, String)>, is_mutable: bool) -> Outcome<Vec<Location>> {
    let (mut seen, mut found) = (rustc_hash::FxHashSet::default(), Vec::new());
    let mut own = pending.len();
    while let Some((module, name)) = pending.pop() {
        let is_own = pending.len() < own;
        own = own.min(pending.len());
        if !seen.insert((module.clone(), name.clone())) {
            continue;
        }
        for edit in module.edits(&name)? {
            match &edit.kind {
                EditKind::SharedWith(alias) if is_mutable => pending.push((module.clone(), alias.clone())),
                EditKind::Mutates if is_mutable => found.push(module.source().at(edit.span)),
                EditKind::Rebinds if is_own => found.push(module.source().at(edit.span)),
                _ => {}
            }
        }
    }
    Ok(found)
}

fn standard_constant(name: &str) -> Option<Value> {
    Some(Value::Float(Float(match name {
        "math.inf" => f64::INFINITY,
        "math.nan" => f64::NAN,
        "math.pi" => std::f64::consts::PI,
        "math.e" => std::f64::consts::E,
        "sys.maxsize" => return Some(Value::Int(i64::MAX.into())),
        _ => return None,
    })))
}
