//! Statements, and recovery from one that fails.

use lockstep_core::Diagnostics;
use rustpython_parser::ast::{self, Expr, Operator, Stmt};

use super::machine::{Kind, Machine, Outcome, Stop, Value};

const MAX_ERRORS: usize = 100;

impl<'a> Machine<'a> {
    pub(super) fn run(mut self, files: &'a [Vec<Stmt>]) -> Diagnostics {
        let mut errors = Diagnostics::new();
        for (file, statements) in (0..).zip(files) {
            self.place.file = file;
            for statement in statements {
                match self.execute(statement) {
                    Ok(()) => continue,
                    Err(Stop::Consequence) => {}
                    Err(Stop::Error(error)) if errors.len() + 1 < MAX_ERRORS => errors.push(error),
                    Err(Stop::Error(error) | Stop::Exhausted(error)) => {
                        errors.push(error);
                        return errors;
                    }
                }
                self.forget_bindings(statement);
            }
        }
        errors
    }

    fn execute_all(&mut self, statements: &'a [Stmt]) -> Outcome<()> {
        for statement in statements {
            self.execute(statement)?;
        }
        Ok(())
    }

    pub(super) fn execute(&mut self, statement: &'a Stmt) -> Outcome<()> {
        self.point_at(statement);
        self.spend_steps(1)?;
        match statement {
            Stmt::Pass(_) | Stmt::AnnAssign(ast::StmtAnnAssign { value: None, .. }) => Ok(()),
            Stmt::Expr(statement) => self.evaluate(&statement.value).map(drop),
            Stmt::Assign(assign) => {
                let value = self.evaluate(&assign.value)?;
                for target in &assign.targets {
                    self.assign(target, value.clone())?;
                }
                Ok(())
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                let value = self.evaluate(value)?;
                self.assign(target, value)
            }
            Stmt::AugAssign(assign) => self.update(assign),
            Stmt::For(repeat) => {
                self.run_loop(&repeat.target, &repeat.iter, &mut |machine| machine.execute_all(&repeat.body))?;
                self.execute_all(&repeat.orelse)
            }
            Stmt::If(branch) => {
                let taken = if self.test(&branch.test)? { &branch.body } else { &branch.orelse };
                self.execute_all(taken)
            }
            Stmt::Assert(assertion) => {
                if self.test(&assertion.test)? {
                    return Ok(());
                }
                let mut message = String::from("assertion failed");
                if let Some(detail) = &assertion.msg {
                    let detail = self.evaluate(detail)?;
                    message.push_str(": ");
                    self.write_str(&mut message, &detail)?;
                }
                self.point_at(statement);
                Err(self.error(message))
            }
            _ => {
                // A compound statement is shown by its first line.
                let first_line = self.locate(self.place).text().lines().next().map_or(0, str::len);
                self.place.span.end = self.place.span.start + first_line as u32;
                Err(self.unsupported(describe(statement)))
            }
        }
    }

    /// `target op= value`, which changes a list in place.
    fn update(&mut self, assign: &'a ast::StmtAugAssign) -> Outcome<()> {
        let (left, right) = (self.evaluate(&assign.target)?, self.evaluate(&assign.value)?);
        self.point_at(assign);
        match (&left, assign.op) {
            (&Value::Container(Kind::List, list), Operator::Add) => self.extend_list(list, &right),
            (&Value::Container(Kind::List, list), operator) => {
                let result = self.binary(&left, operator, &right)?;
                self.heap[list] = self.elements(&result)?;
                Ok(())
            }
            (_, operator) => {
                let result = self.binary(&left, operator, &right)?;
                self.assign(&assign.target, result)
            }
        }
    }

    pub(super) fn extend_list(&mut self, list: usize, more: &Value) -> Outcome<()> {
        let more = self.elements(more)?;
        self.heap[list].extend(more);
        Ok(())
    }

    pub(super) fn run_loop(
        &mut self,
        target: &'a Expr,
        iterable: &'a Expr,
        body: &mut dyn FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let index = match self.evaluate_iterable(iterable)? {
            Value::Container(kind, index) if kind != Kind::Dict => index,
            other => {
                let elements = self.elements(&other)?;
                self.heap.push(elements);
                self.heap.len() - 1
            }
        };
        // The body may append to the list, and the loop then sees the new elements.
        let mut position = 0;
        while let Some(item) = self.heap[index].get(position) {
            self.assign(target, item.value.clone())?;
            body(self)?;
            position += 1;
        }
        Ok(())
    }

    fn assign(&mut self, target: &'a Expr, value: Value) -> Outcome<()> {
        self.point_at(target);
        self.spend_steps(1)?;
        let targets = match target {
            Expr::Name(name) => {
                self.variables.insert(&name.id, Some(value));
                return self.spend_reading(&name.id);
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => elts,
            _ => return Err(self.unsupported("assignment to anything but names")),
        };
        let mut items = self.elements(&value)?;
        if let Some(star) = targets.iter().position(Expr::is_starred_expr)
            && let Some(count) = (items.len() + 1).checked_sub(targets.len())
        {
            let rest = items.drain(star..star + count).collect();
            let rest = self.container(Kind::List, rest)?;
            items.insert(star, self.item(rest)?);
        }
        if items.len() != targets.len() {
            return Err(self.error(format!("cannot unpack {} values into {} names", items.len(), targets.len())));
        }
        for (target, item) in targets.iter().zip(items) {
            self.assign(target.as_starred_expr().map_or(target, |starred| &starred.value), item.value)?;
        }
        Ok(())
    }

    /// Marks what a failed statement binds, so that later uses are not reported as errors of their own.
    fn forget_bindings(&mut self, statement: &'a Stmt) {
        let mut names: Vec<&str> = Vec::new();
        match statement {
            Stmt::Assign(assign) => {
                for target in &assign.targets {
                    bound_names(target, &mut names);
                }
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, .. }) | Stmt::AugAssign(ast::StmtAugAssign { target, .. }) => {
                bound_names(target, &mut names);
            }
            Stmt::FunctionDef(ast::StmtFunctionDef { name, .. }) | Stmt::ClassDef(ast::StmtClassDef { name, .. }) => {
                names.push(name);
            }
            Stmt::Import(ast::StmtImport { names: imports, .. })
            | Stmt::ImportFrom(ast::StmtImportFrom { names: imports, .. }) => {
                let bound = imports.iter().map(|import| import.asname.as_ref().unwrap_or(&import.name));
                names.extend(bound.filter_map(|dotted| dotted.split('.').next()));
            }
            Stmt::For(ast::StmtFor { body, orelse, .. }) | Stmt::If(ast::StmtIf { body, orelse, .. }) => {
                for inner in body.iter().chain(orelse) {
                    self.forget_bindings(inner);
                }
            }
            _ => {}
        }
        self.variables.extend(names.into_iter().map(|name| (name, None)));
    }
}

pub(super) fn bound_names<'a>(target: &'a Expr, names: &mut Vec<&'a str>) {
    match target {
        Expr::Name(name) => names.push(&name.id),
        Expr::Starred(starred) => bound_names(&starred.value, names),
        Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
            for element in elts.iter() {
                bound_names(element, names);
            }
        }
        _ => {}
    }
}

fn describe(statement: &Stmt) -> &'static str {
    match statement {
        Stmt::Import(_) | Stmt::ImportFrom(_) => "`import`",
        Stmt::FunctionDef(_) | Stmt::AsyncFunctionDef(_) => "`def`",
        Stmt::ClassDef(_) => "`class`",
        Stmt::While(_) => "`while`",
        Stmt::With(_) | Stmt::AsyncWith(_) => "`with`",
        Stmt::Try(_) | Stmt::TryStar(_) => "`try`",
        Stmt::Match(_) => "`match`",
        Stmt::Raise(_) => "`raise`",
        Stmt::Delete(_) => "`del`",
        Stmt::Break(_) => "`break`",
        Stmt::Continue(_) => "`continue`",
        _ => "this statement",
    }
}
