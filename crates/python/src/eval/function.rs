//! Applies a small function of one string, such as a project's own maker of keys.

use lockstep_core::Source;
use rustpython_parser::ast::{self, Expr, Stmt};

use super::machine::{Machine, Outcome, Value};
use super::{Call, Host, Object};
use crate::{Diagnostic, codes};

/// Far more than any function of a name needs.
const MAX_STEPS: usize = 10_000;

/// Gives what the function with a dotted name makes of a string, if that is known.
pub type Helpers<'h> = dyn Fn(&str, &str) -> Option<String> + Sync + 'h;

struct NoHost;

impl Host for NoHost {
    fn functions(&self) -> &'static [&'static str] {
        &[]
    }

    fn call(&mut self, call: Call<'_>) -> Result<Object, Diagnostic> {
        Err(Diagnostic::error(codes::EVAL_ERROR, "there is no such function").at(call.location))
    }
}

/// The string that `function`, which is the text of a `def` or a lambda, returns for `argument`.
///
/// It may use the language of description files and `return`, and pass one string to any of `helpers`. Anything else
/// gives `None`.
pub fn apply(function: &str, argument: &str, helpers: &Helpers<'_>) -> Option<String> {
    let text = if function.starts_with("lambda") { format!("({function})") } else { function.to_owned() };
    let sources = [Source::new("", text)];
    let run = |files: &[Vec<Stmt>]| {
        let mut host = NoHost;
        let mut machine = Machine::new(&sources, &mut host).calling(helpers, MAX_STEPS);
        let result = match &files[0][..] {
            [Stmt::FunctionDef(function)] => {
                machine.bind_argument(&function.args, argument)?;
                machine.run_to_return(&function.body).ok()??
            }
            [Stmt::Expr(statement)] => {
                let Expr::Lambda(lambda) = &*statement.value else { return None };
                machine.bind_argument(&lambda.args, argument)?;
                machine.evaluate(&lambda.body).ok()?
            }
            _ => return None,
        };
        if let Value::Str(text) = result { Some(text.to_string()) } else { None }
    };
    crate::syntax::with_asts(&sources, run).ok()?
}

impl<'a> Machine<'a> {
    fn bind_argument(&mut self, parameters: &'a ast::Arguments, argument: &str) -> Option<()> {
        let mut all = parameters.posonlyargs.iter().chain(&parameters.args).chain(&parameters.kwonlyargs);
        let argument = self.string(argument).ok()?;
        self.variables.insert(&all.next()?.def.arg, Some(argument));
        for parameter in all {
            let default = self.evaluate(parameter.default.as_ref()?).ok()?;
            self.variables.insert(&parameter.def.arg, Some(default));
        }
        Some(())
    }

    fn run_to_return(&mut self, body: &'a [Stmt]) -> Outcome<Option<Value>> {
        for statement in body {
            let returned = match statement {
                Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => Some(self.evaluate(value)?),
                Stmt::If(branch) => {
                    let test = self.evaluate(&branch.test)?;
                    self.run_to_return(if self.is_true(&test) { &branch.body } else { &branch.orelse })?
                }
                other => self.execute(other).map(|()| None)?,
            };
            if returned.is_some() {
                return Ok(returned);
            }
        }
        Ok(None)
    }

    /// The result of a call that passes one string to a name which is no variable.
    pub(super) fn call_helper(&mut self, call: &'a ast::ExprCall) -> Outcome<Option<Value>> {
        let (Some(helpers), Some(name), [argument], []) =
            (self.helpers, dotted_name(&call.func), &call.args[..], &call.keywords[..])
        else {
            return Ok(None);
        };
        let root = name.split('.').next().unwrap_or_default();
        if self.variables.contains_key(root) || super::builtin::FUNCTIONS.contains(&root) {
            return Ok(None);
        }
        let argument = self.evaluate(argument)?;
        let result = helpers(&name, &self.text(&argument)?).ok_or_else(|| self.unsupported(&format!("`{name}`")))?;
        self.string(&result).map(Some)
    }
}

fn dotted_name(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Name(name) => Some(name.id.to_string()),
        Expr::Attribute(attribute) => Some(format!("{}.{}", dotted_name(&attribute.value)?, attribute.attr)),
        _ => None,
    }
}
