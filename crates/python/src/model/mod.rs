//! Plain data that describes a file's declarations.

mod bindings;
mod body;
mod definition;
mod expr;
mod stmt;

pub use self::bindings::{Binding, Bindings};
pub(crate) use self::bindings::{for_each_name, value_when_type_checking};
pub use self::body::{Body, Deferred, Store, Yield};
pub use self::definition::{Class, Docstring, Function, Parameter, ParameterKind, TypeParameter};
pub use self::expr::{Call, Expr, ExprKind, Keyword, Literal, Operator, OtherExpr};
pub use self::stmt::{Assign, Block, BlockKind, Branch, Import, Stmt, StmtKind, Try, TypeAlias};
