//! From a class or an alias to its [`Definition`].

use std::collections::{BTreeMap, HashMap};

use lockstep_core::Diagnostic;
use lockstep_python::{self as python, Ancestor, ClassRef, Initial, Symbol};

use super::digest::{digest, tokens};
use super::library::{self, UNION_BASE};
use super::reader::{Base, Name, Written};
use super::record::{Declared, Fallback, Model, Record, Shape};
use super::types::FIND_HELP;
use super::{Current, Stager, Subject, error, is_fatal};
use crate::gap::GapKind;
use crate::{Absence, Body, Code, Definition, Field, Member, Scalar, Storage, Type, Value, codes};

const ENUM_HOOKS: [&str; 3] = ["__new__", "__init__", "_generate_next_value_"];

impl Stager<'_> {
    /// Its name is its id until all the types are known.
    pub(super) fn define(&mut self, id: usize) -> Result<Definition, Diagnostic> {
        let (subject, arguments) = self.claims[id].clone();
        self.current = Current { id: id.to_string(), code: Vec::new(), needs_every_name: !self.is_package };
        let mut definition = Definition {
            name: id.to_string(),
            qualname: subject.qualname(),
            doc: None,
            body: Body::Opaque,
            storage: Storage::default(),
            is_first_kind: true,
            was_always_locked: true,
            is_chosen: self.selection.chooses(&subject.qualname()),
            bases: Vec::new(),
            order: id,
            location: subject.location(),
        };
        match &subject {
            Subject::Alias(alias) => definition.body = Body::Alias(self.aliased(alias, Vec::new())?.0.0),
            Subject::Model(model) => self.define_model(model, arguments, &mut definition)?,
        }
        definition.storage.code.append(&mut self.current.code);
        definition.storage.code = self.gathered(std::mem::take(&mut definition.storage.code));
        Ok(definition)
    }

    fn define_model(&mut self, model: &Model, arguments: Vec<Type>, into: &mut Definition) -> Result<(), Diagnostic> {
        let class = model.as_class();
        let ancestors = class.map(|class| self.reader.lineage(class)).unwrap_or_default();
        into.bases = ancestors.iter().skip(1).map(ClassRef::full_name).collect();
        into.doc = model.doc();
        into.was_always_locked = !model.local_name().contains('.');
        let Some(record) = self.reader.record(model).filter(|_| !self.is_enum(model)) else {
            into.body = self.enumeration(model)?;
            return Ok(());
        };
        into.storage = record.storage.clone();
        into.is_first_kind = record.is_dataclass;
        into.was_always_locked &= record.is_dataclass;
        self.current.needs_every_name &= record.storage.library.is_none();
        let mut variables = HashMap::new();
        if let Some(class) = class {
            into.storage.mixins = self.mixins(class);
            self.note_decorators(class);
            self.bind_variables(class, arguments, &mut variables)?;
        }
        let mut fields = Vec::new();
        for declared in &record.fields {
            let bound = declared.owner.as_ref().and_then(|owner| variables.get(owner)).cloned();
            let field = self.within(bound.unwrap_or_default(), |stager| stager.field(model, &record, declared));
            fields.extend(self.errors.keep(field));
            if self.has_given_up() {
                break;
            }
        }
        into.body = match record.shape {
            Shape::Struct => Body::Struct(fields),
            Shape::Union => Body::Union(fields),
            Shape::Root => Body::Alias(fields.pop().map_or(Type::Any, |root| root.ty)),
        };
        Ok(())
    }

    fn field(&mut self, model: &Model, record: &Record, declared: &Declared) -> Result<Field, Diagnostic> {
        let Declared { name, location, doc, keys, .. } = declared.clone();
        self.spend(1 + (name.len() + doc.as_ref().map_or(0, String::len)) / 32, model.module(), model.location().span)?;
        let subject = format!("{}.{name}", declared.owner.as_ref().map_or(model.local_name(), |it| &it.class.qualname));
        let earlier_code = self.current.code.len();
        let (ty, id) = match &declared.annotation {
            Some(Written { module, expr }) => self.annotation(module, expr)?,
            None => (Type::Any, None),
        };
        let stored_as = |ty: Type| record.stored_as.iter().find(|(from, _)| *from == ty).map_or(ty, |it| it.1.clone());
        let ty = self.marked(if record.stored_as.is_empty() { ty } else { ty.map(&stored_as) }, &declared.metadata);
        let ty = record.reinterpret.map(|reinterpret| ty.map(&reinterpret)).unwrap_or(ty);
        self.current.code[earlier_code..].iter_mut().for_each(|code| code.name = name.clone());
        let (default, mut absence) = self.fallback(&subject, declared)?;
        if declared.source.as_ref().is_some_and(|source| source.is_conditional) {
            let message = format!("whether `{subject}` exists is decided only when Python runs");
            let cause = Diagnostic::error(lockstep_python::codes::CONDITIONAL_DEFINITION, message).at(location.clone());
            self.cannot_guard(GapKind::Class, &subject, cause);
            absence = if absence == Absence::Refused { Absence::Omitted } else { absence };
        }
        Ok(Field { name, doc, ty, id, default, keys, absence, location })
    }

    fn fallback(&mut self, subject: &str, declared: &Declared) -> Result<(Option<Value>, Absence), Diagnostic> {
        let (absence, cause) = match &declared.fallback {
            Fallback::Required => return Ok((None, Absence::Refused)),
            Fallback::Omitted => return Ok((None, Absence::Omitted)),
            Fallback::Computed(digest) => {
                let message = format!("a method computes the default of `{subject}`");
                (
                    Absence::Computed(digest.clone()),
                    Diagnostic::error(lockstep_python::codes::NOT_CONSTANT, message).at(declared.location.clone()),
                )
            }
            Fallback::Initial(initial) => match self.constants.initial(initial) {
                Ok(value) => return Ok((Some(value), Absence::Default)),
                Err(cause) if is_fatal(&cause, initial.written().0) => return Err(cause),
                Err(cause) => (self.unknown_default(initial, &cause), cause),
            },
        };
        self.add_gap(GapKind::Default, subject, cause);
        Ok((None, absence))
    }

    /// A default is computed if it is meant to be, and is otherwise one value that could not be worked out.
    fn unknown_default(&self, initial: &Initial, cause: &Diagnostic) -> Absence {
        let (module, expr) = initial.written();
        let digest = self.reader.doubtful_digest(&Written::new(module, expr), cause);
        let is_scalar = expr.as_call().is_some() && Scalar::named(&self.reader.name(module, expr).0).is_some();
        if is_scalar || cause.code() != lockstep_python::codes::NOT_CONSTANT {
            Absence::Unknown(digest)
        } else {
            Absence::Computed(digest)
        }
    }

    fn enumeration(&mut self, model: &Model) -> Result<Body, Diagnostic> {
        let members = match model {
            Model::Class(class) => self.members(class),
            Model::Built(_) => {
                let cause = Diagnostic::error(
                    codes::UNSUPPORTED_TYPE,
                    "the members of an enum that a call builds are not read",
                );
                Err(cause.at(model.location()).help("write it as a `class` statement"))
            }
        };
        let bases = model.as_class().map(|class| self.reader.outside_bases(class)).unwrap_or_default();
        match members {
            Ok(members) if bases.iter().any(|base| base.last().ends_with("Flag")) => Ok(Body::Flags(members)),
            Ok(members) => Ok(Body::Enum(members)),
            Err(cause) if is_fatal(&cause, model.module()) => Err(cause),
            Err(cause) => {
                let (module, location) = (model.module(), Some(model.location()));
                let text = match model {
                    Model::Built(built) => tokens(module, built.call.expr.span, None),
                    Model::Class(class) => self.enum_tokens(class),
                };
                self.current.code.push(Code {
                    name: "members".into(),
                    reshapes: true,
                    digest: digest(&text),
                    location,
                });
                self.cannot_guard(GapKind::Enum, model.local_name(), cause);
                Ok(Body::Opaque)
            }
        }
    }

    /// The code that decides an enum's values: its assignments, and the methods that make values of them.
    fn enum_tokens(&self, class: &ClassRef) -> String {
        let makers =
            self.reader.hooks(class, "enum", |_, method| ENUM_HOOKS.contains(&method.name.as_str()).then_some(true));
        let data = class.class.body.iter().filter(|statement| match &statement.kind {
            python::StmtKind::Expr(expr) => expr.as_str().is_none(),
            other => !matches!(other, python::StmtKind::Function(_)),
        });
        data.map(|it| tokens(&class.module, it.span, None)).chain(makers.into_iter().map(|it| it.digest)).collect()
    }

    fn members(&mut self, class: &ClassRef) -> Result<Vec<Member>, Diagnostic> {
        let stage = |member: &python::EnumMember| {
            let python::EnumMember { entry, value, aliases, .. } = member.clone();
            let refuse =
                |message| Err(error(&class.module, lockstep_python::codes::BAD_ENUM_VALUE, entry.span, message));
            match value {
                Value::Int(number) if i64::try_from(number).is_err() => {
                    return refuse("this does not fit in 64 signed bits");
                }
                Value::Int(_) | Value::Str(_) | Value::Bool(_) => {}
                Value::Float(number) if number.0.is_finite() => {}
                _ => return refuse("an enum is stored as its value, which must be a number, a string or a bool"),
            }
            let location = class.module.source().at(entry.span);
            Ok(Member { name: entry.name, doc: entry.doc, value, aliases, location })
        };
        self.constants.enum_members(class)?.iter().map(stage).collect()
    }

    /// The ancestors that could not be read, and the bases whose definition is in doubt.
    fn mixins(&mut self, class: &ClassRef) -> Vec<String> {
        let (project, mut mixins) = (self.reader.project, Vec::new());
        let is_unread = |name: &Name| !library::is_known(name) && name.last() != UNION_BASE;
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
                        (
                            name.last().to_owned(),
                            error(&owner.module, lockstep_python::codes::UNRESOLVED_IMPORT, expr.span, message)
                                .help(FIND_HELP),
                        )
                    }
                };
                match is_fatal(&cause, &owner.module) {
                    true => self.errors.push(cause),
                    false => self.add_gap(GapKind::Mixin, &name, cause),
                }
                mixins.push(name);
            }
        }
        mixins.sort();
        mixins.dedup();
        mixins
    }

    /// Notes each decorator that may give back something other than the class.
    fn note_decorators(&mut self, class: &ClassRef) {
        let is_union = |order: std::sync::Arc<[Ancestor]>| order.iter().any(|it| it.name().ends_with(UNION_BASE));
        for decorator in self.reader.project.decorators(class) {
            let is_harmless = match &decorator.target {
                Symbol::Function(module, function) => returns_its_argument(module, function),
                other => library::is_known(&Name::of(other)),
            };
            if !is_harmless && !self.reader.project.mro(class).is_ok_and(is_union) {
                let name = decorator.target.full_name().unwrap_or_else(|| class.module.text(decorator.span).to_owned());
                let message = format!("`{name}` is not run, and is taken to leave `{}` as it is", class.class.name);
                self.add_gap(
                    GapKind::Decorator,
                    &name,
                    error(&class.module, codes::UNKNOWN_DECORATOR, decorator.span, message),
                );
            }
        }
    }

    /// One entry for each name, in their order. Each is a gap.
    fn gathered(&mut self, mut all: Vec<Code>) -> Vec<Code> {
        all.sort_by(|a, b| (&a.name, &a.digest).cmp(&(&b.name, &b.digest)));
        all.dedup_by(|a, b| (&a.name, &a.digest) == (&b.name, &b.digest));
        let mut by_name = BTreeMap::<String, Code>::new();
        for code in all {
            if let Some(at) = code.location.clone().filter(|_| code.name != "members") {
                let message =
                    format!("the code of `{}` is not run, so only a change of its text is noticed", code.name);
                self.add_gap(GapKind::Code, &code.name, Diagnostic::error(codes::UNGUARDED_CODE, message).at(at));
            }
            match by_name.get_mut(&code.name) {
                Some(first) => {
                    first.digest = digest(&format!("{} {}", first.digest, code.digest));
                    first.reshapes |= code.reshapes;
                }
                None => _ = by_name.insert(code.name.clone(), code),
            }
        }
        by_name.into_values().collect()
    }
}

fn returns_its_argument(module: &python::Module, function: &python::Function) -> bool {
    let first = function.parameters.first().map(|parameter| parameter.name.as_str());
    let is_first = |span| Some(module.text(span)) == first;
    function.body.returns.iter().all(|result| result.is_some_and(|result| is_first(result.span)))
        && !function.body.locals.iter().any(|store| is_first(store.name))
}
