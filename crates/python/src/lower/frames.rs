//! Finds the class or function around a place.

use std::sync::Arc;

use lockstep_core::Span;

use crate::{Bindings, Class};

/// The bodies of a file's classes and functions, in source order.
#[derive(Debug, Default)]
pub(crate) struct Frames(Vec<Frame>);

#[derive(Debug)]
struct Frame {
    body: Span,
    parent: Option<u32>,
    owner: Owner,
}

#[derive(Debug)]
pub(crate) enum Owner {
    Class(Arc<Class>),
    /// With its locals, if its body was read.
    Function(Option<Box<Locals>>),
}

#[derive(Debug)]
pub(crate) struct Locals {
    /// What stands before each name in its qualified name.
    pub(crate) prefix: String,
    pub(crate) bindings: Bindings,
}

impl Frames {
    /// Adds a frame whose owner is not built yet, and returns its index.
    pub(super) fn open(&mut self, body: Span, parent: Option<u32>) -> u32 {
        self.0.push(Frame { body, parent, owner: Owner::Function(None) });
        self.0.len() as u32 - 1
    }

    pub(super) fn close(&mut self, index: u32, owner: Owner) {
        self.0[index as usize].owner = owner;
    }

    /// The definitions whose bodies hold `offset`, innermost first.
    pub(crate) fn around(&self, offset: u32) -> impl Iterator<Item = &Owner> {
        let last_opened = self.0[..self.0.partition_point(|frame| frame.body.start <= offset)].last();
        std::iter::successors(last_opened, |frame| self.0.get(frame.parent? as usize))
            .filter(move |frame| offset < frame.body.end)
            .map(|frame| &frame.owner)
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = &Arc<Class>> {
        self.0.iter().filter_map(|frame| match &frame.owner {
            Owner::Class(class) => Some(class),
            Owner::Function(_) => None,
        })
    }
}
