//! Filling in what a declaration leaves unsaid.

use lockstep_core::Budget;
use lockstep_core::yaml::Step::{self, Index, Key};
use serde_json::{Value, json};

use super::{Declaration, Mistake, Overloads};

const ARGUMENTS: &str = "arguments";
const SCHEMA_ORDER: &str = "schema_order_arguments";

pub(super) fn complete(block: Value, overloads: &Overloads, budget: &Budget) -> Result<Declaration, Mistake> {
    let Value::Object(mut declaration) = block else {
        return Err(Mistake::new(&[], "a block must be a mapping with a `name`"));
    };
    add_names(&mut declaration)?;
    let mut options = take_options(&mut declaration, overloads)?;
    options = overloads.distinct(options);
    options.sort_by_key(|option| std::cmp::Reverse(option[ARGUMENTS].as_array().map_or(0, Vec::len)));

    let copied = serde_json::to_vec(&declaration).map_or(0, |json| json.len()).saturating_mul(options.len());
    if budget.spend(copied).is_err() {
        let message =
            format!("the keys copied into options are past the limit of {} MiB", super::MOST_COPIED_BYTES >> 20);
        return Err(Mistake::new(&[Key("options")], message));
    }
    for option in &mut options {
        for (key, value) in declaration.iter().filter(|(key, _)| *key != "options") {
            option.entry(key).or_insert_with(|| value.clone());
        }
    }
    declaration.insert("options".to_owned(), options.into());
    Ok(declaration)
}

fn add_names(declaration: &mut Declaration) -> Result<(), Mistake> {
    let text = |key: &'static str| match declaration.get(key) {
        Some(Value::String(text)) => Ok(Some(text.clone())),
        None => Ok(None),
        Some(Value::Null) if key == "overload_name" => Ok(None),
        Some(_) => Err(Mistake::new(&[Key(key)], format!("`{key}` must be a string"))),
    };
    let name = text("name")?.ok_or_else(|| Mistake::new(&[], "this declaration has no `name`"))?;
    let (schema, overload) = (text("schema_string")?.unwrap_or_default(), text("overload_name")?.unwrap_or_default());
    if declaration.contains_key("api_name") {
        return Err(Mistake::new(&[Key("api_name")], "`api_name` is always the `name`, and cannot be given"));
    }
    let operator = schema.split('(').next().unwrap_or_default();
    let unqualified = |text: &str| match text.split("::").nth(1) {
        Some(part) => Ok(part.to_owned()),
        None if schema.is_empty() => Ok(String::new()),
        None => Err(Mistake::new(
            &[Key("schema_string")],
            "`schema_string` must start with a namespace, as in `aten::abs(...)`",
        )),
    };
    let defaults = [
        ("schema_string", json!("")),
        (ARGUMENTS, json!([])),
        ("return", json!("void")),
        ("cname", json!(name)),
        ("backends", json!(["CPU", "CUDA"])),
    ];
    for (key, value) in defaults {
        declaration.entry(key).or_insert(value);
    }
    let derived = [
        ("api_name", name.clone()),
        ("type_wrapper_name", if overload.is_empty() { name } else { format!("{name}_{overload}") }),
        ("operator_name_with_overload", operator.to_owned()),
        ("unqual_schema_string", unqualified(&schema)?),
        ("unqual_operator_name_with_overload", unqualified(operator)?),
    ];
    declaration.extend(derived.map(|(key, value)| (key.to_owned(), value.into())));
    Ok(())
}

/// The options with their arguments parsed. A declaration that lists none is its own only option.
fn take_options(declaration: &mut Declaration, overloads: &Overloads) -> Result<Vec<Declaration>, Mistake> {
    match declaration.get_mut("options").map(Value::take) {
        None => {
            let moved = [ARGUMENTS, SCHEMA_ORDER].into_iter().filter_map(|key| declaration.shift_remove_entry(key));
            Ok(vec![parse_option(Value::Object(moved.collect()), &[], overloads)?])
        }
        Some(Value::Array(options)) => options
            .into_iter()
            .enumerate()
            .map(|(index, option)| parse_option(option, &[Key("options"), Index(index)], overloads))
            .collect(),
        Some(_) => Err(Mistake::new(&[Key("options")], "`options` must be a list")),
    }
}

fn parse_option(option: Value, path: &[Step<'static>], overloads: &Overloads) -> Result<Declaration, Mistake> {
    let mut option = match option {
        Value::Object(option) if option.contains_key(ARGUMENTS) => option,
        _ => return Err(Mistake::new(path, "an option must be a mapping with `arguments`")),
    };
    if !option.contains_key(SCHEMA_ORDER) {
        option.insert(SCHEMA_ORDER.to_owned(), option[ARGUMENTS].clone());
    }
    for key in [ARGUMENTS, SCHEMA_ORDER] {
        let Value::Array(arguments) = &mut option[key] else {
            return Err(Mistake::new(&[path, &[Key(key)]].concat(), format!("`{key}` must be a list")));
        };
        for (index, argument) in arguments.iter_mut().enumerate() {
            let is_usable = parse_argument(argument) && (key == SCHEMA_ORDER || overloads.can_compare(argument));
            if !is_usable {
                let message =
                    "an argument must be `TYPE NAME`, or a mapping with such an `arg` or with a `type` and a `name`";
                return Err(Mistake::new(&[path, &[Key(key), Index(index)]].concat(), message));
            }
        }
    }
    Ok(option)
}

/// Splits `TYPE NAME` at its first space. Gives false if the argument is of no known form.
fn parse_argument(argument: &mut Value) -> bool {
    if argument.is_string() {
        *argument = json!({"arg": argument.take()});
    }
    let Value::Object(fields) = argument else { return false };
    let Some(written) = fields.shift_remove("arg") else { return true };
    let Some(written) = written.as_str() else { return false };
    let (ty, name) = written.split_once(' ').unwrap_or((written, ""));
    fields.extend([("type".to_owned(), ty.into()), ("name".to_owned(), name.into())]);
    true
}
