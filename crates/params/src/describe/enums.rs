//! The values of enum members, and the members that a default or an alias picks.

use std::collections::HashMap;

use lockstep_core::{Diagnostic, Location, Result};

use super::Name;
use super::cpp::{self, Operand};
use super::record::Choice;
use crate::{Enum, Member, codes};

/// An enum with indexes for look-up.
pub(super) struct EnumTable {
    pub(super) model: Enum,
    /// The values of members and aliases, and where they are declared.
    by_name: HashMap<String, (u32, Location)>,
    /// The positions of members.
    by_value: HashMap<u32, usize>,
    mask: u32,
}

impl EnumTable {
    pub(super) fn new(
        param: &str,
        name: &Name,
        is_bits: bool,
        members: &[Name],
        aliases: &[(Choice, Name)],
        constants: &HashMap<&str, Operand>,
    ) -> Result<Self, Diagnostic> {
        if members.is_empty() {
            return Err(name.error(codes::PARAM_ENUM, format!("the enum `{}` has no members", name.text)));
        }
        let Name { text, doc, location } = name.clone();
        let (param, listed) = (param.to_owned(), Vec::with_capacity(members.len()));
        let model = Enum { name: text, param, doc, is_bits, members: listed, aliases: Vec::new(), location };
        let mut table = EnumTable { model, by_name: HashMap::new(), by_value: HashMap::new(), mask: 0 };
        for member in members.iter() {
            table.add_member(member, constants)?;
        }
        table.mask = table.model.mask();
        if is_bits {
            table.check_every_bit_has_a_name()?;
        }
        for (choice, alias) in aliases {
            let alias = table.declare(without_value(alias).checked()?, table.pick(choice)?)?;
            table.model.aliases.push(Member { stands_for: table.names_of(choice), ..alias });
        }
        Ok(table)
    }

    fn add_member(&mut self, member: &Name, constants: &HashMap<&str, Operand>) -> Result<(), Diagnostic> {
        let name = without_value(member).checked()?;
        let position = self.model.members.len();
        let value_text = member.text.split_once('=').map(|(_, text)| text.trim());
        let value = match value_text {
            Some(text) => {
                let earlier = |name: &str| self.by_name.get(name).map(|&(value, _)| Operand::uint32(value));
                let value = cpp::evaluate(text, &|name| earlier(name).or_else(|| constants.get(name).copied()))
                    .and_then(|value| value.to_uint32());
                value.map_err(|cause| {
                    name.error(codes::PARAM_ENUM, format!("`{}` has no valid value: {cause}", name.text))
                })?
            }
            None => {
                let next = if self.model.is_bits {
                    1u32.checked_shl(position as u32)
                } else {
                    self.model.members.last().map_or(Some(0), |last| last.value.checked_add(1))
                };
                next.ok_or_else(|| name.error(codes::PARAM_ENUM, format!("`{}` does not fit 32 bits", name.text)))?
            }
        };
        let member = Member { value_text: value_text.map(str::to_owned), ..self.declare(name, value)? };
        if let Some(other) = self.by_value.insert(value, position) {
            let other = &self.model.members[other];
            let message = format!("`{}` and `{}` both have the value {value}", other.name, member.name);
            let error = Diagnostic::error(codes::PARAM_DUPLICATE, message).at(member.location);
            let error = error.also(other.location.clone(), "first given here");
            return Err(
                error.help(format!("for a second name, use `member_alias=[('{}', '{}')]`", other.name, member.name))
            );
        }
        self.model.members.push(member);
        Ok(())
    }

    fn declare(&mut self, name: Name, value: u32) -> Result<Member, Diagnostic> {
        match self.by_name.insert(name.text.clone(), (value, name.location.clone())) {
            Some((_, first)) => Err(name.declared_twice(&first)),
            None => {
                let Name { text: name, doc, location } = name;
                Ok(Member { name, doc, value, value_text: None, stands_for: Vec::new(), location })
            }
        }
    }

    /// Otherwise some combinations could be stored but not named.
    fn check_every_bit_has_a_name(&self) -> Result<(), Diagnostic> {
        let values = self.model.members.iter().map(|member| member.value);
        let named = values.filter(|value| value.is_power_of_two()).fold(0, |mask, bit| mask | bit);
        let Some(member) = self.model.members.iter().find(|member| member.value & !named != 0) else { return Ok(()) };
        let message = format!("`{}` combines bits that are not members themselves", member.name);
        Err(Diagnostic::error(codes::PARAM_ENUM, message).at(member.location.clone()))
    }

    /// The default when none is given: the first member, or no bits.
    pub(super) fn implicit_default(&self) -> u32 {
        if self.model.is_bits { 0 } else { self.model.members[0].value }
    }

    /// A value as C++ text, where the enum is called `name`.
    pub(super) fn text(&self, name: &str, value: u32) -> String {
        match self.member_name(value) {
            Some(member) => format!("{name}::{member}"),
            None => format!("static_cast<{name}>({value})"),
        }
    }

    /// The member that has a value, unless values are combinations.
    pub(super) fn member_name(&self, value: u32) -> Option<&str> {
        if self.model.is_bits {
            return None;
        }
        self.by_value.get(&value).map(|&position| self.model.members[position].name.as_str())
    }

    /// The names in a choice that `pick` accepts. A number gives those of the members that it picks.
    fn names_of(&self, choice: &Choice) -> Vec<String> {
        let members = self.model.members.iter();
        let of_one = |choice: &Choice| match choice {
            Choice::Name(name) => Some(without_value(name).text),
            _ => Some(self.model.members[*self.by_value.get(&self.pick_one(choice).ok()?)?].name.clone()),
        };
        match choice {
            Choice::Several(parts, _) => parts.iter().filter_map(of_one).collect(),
            Choice::Number(mask, _) if self.model.is_bits => {
                let is_in_mask =
                    |member: &&Member| member.value.is_power_of_two() && i128::from(member.value) & mask != 0;
                members.filter(is_in_mask).map(|member| member.name.clone()).collect()
            }
            _ => of_one(choice).into_iter().collect(),
        }
    }

    pub(super) fn pick(&self, choice: &Choice) -> Result<u32, Diagnostic> {
        match choice {
            Choice::Several(parts, _) if self.model.is_bits => {
                parts.iter().try_fold(0, |mask, part| Ok(mask | self.pick_one(part)?))
            }
            Choice::Number(mask, location) if self.model.is_bits => {
                u32::try_from(*mask).ok().filter(|mask| mask & !self.mask == 0).ok_or_else(|| {
                    let message = format!("the mask {mask} has bits that no member of `{}` has", self.model.name);
                    Diagnostic::error(codes::PARAM_MEMBER, message).at(location.clone())
                })
            }
            _ => self.pick_one(choice),
        }
    }

    fn pick_one(&self, choice: &Choice) -> Result<u32, Diagnostic> {
        let Enum { name: enum_name, members, .. } = &self.model;
        match choice {
            Choice::Name(name) => {
                let name = without_value(name);
                self.by_name.get(&name.text).map(|&(value, _)| value).ok_or_else(|| {
                    let error = name.error(codes::PARAM_MEMBER, format!("`{enum_name}` has no member `{}`", name.text));
                    error.suggest(&name.text, self.by_name.keys().map(String::as_str))
                })
            }
            Choice::Number(index, location) => {
                // As in Python, a negative index counts from the end.
                let position = usize::try_from(if *index < 0 { index + members.len() as i128 } else { *index });
                position.ok().and_then(|position| members.get(position)).map(|member| member.value).ok_or_else(|| {
                    let message = format!("the index is {index}, but `{enum_name}` has {} members", members.len());
                    let error = Diagnostic::error(codes::PARAM_MEMBER, message).at(location.clone());
                    error.help("an integer is a member's position, from 0, not its value; its name works too")
                })
            }
            Choice::Several(_, location) => {
                let error = Diagnostic::error(codes::PARAM_MEMBER, format!("expected one member of `{enum_name}`"));
                Err(error.at(location.clone()).note("only `add_bit_combination_enum` combines members"))
            }
        }
    }
}

/// The name in `NAME = value`.
fn without_value(name: &Name) -> Name {
    let text = name.text.split('=').next().unwrap_or_default().trim().to_owned();
    Name { text, doc: name.doc.clone(), location: name.location.clone() }
}
