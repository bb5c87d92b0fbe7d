//! Limits on the depth and the length of recursive work.

use std::cell::Cell;

/// The limit that a [`Budget`] ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    /// The work nests too deep.
    Depth,
    /// The work has taken too many steps.
    Steps,
}

/// How much deeper and how much longer some work may go on.
#[derive(Clone, Debug)]
pub struct Budget {
    depth_left: Cell<usize>,
    /// `None` once more was asked for than was left.
    steps_left: Cell<Option<usize>>,
}

impl Budget {
    /// A budget of so many nested levels and so many steps. `usize::MAX` is no limit.
    pub const fn new(depth: usize, steps: usize) -> Self {
        Budget { depth_left: Cell::new(depth), steps_left: Cell::new(Some(steps)) }
    }

    /// Takes `steps`. After one failure, every later call fails too.
    pub fn spend(&self, steps: usize) -> Result<(), Exhausted> {
        self.steps_left.set(self.steps_left.get().and_then(|left| left.checked_sub(steps)));
        if self.is_spent() { Err(Exhausted::Steps) } else { Ok(()) }
    }

    /// Adds `steps`, for work whose limit grows with its input. It does not revive a budget that is spent.
    pub fn grant(&self, steps: usize) {
        self.steps_left.set(self.steps_left.get().map(|left| left.saturating_add(steps)));
    }

    /// Whether the steps have run out.
    pub fn is_spent(&self) -> bool {
        self.steps_left.get().is_none()
    }

    /// How many more levels it may enter.
    pub fn depth_left(&self) -> usize {
        self.depth_left.get()
    }

    /// Goes one level deeper, which takes a step. Each success needs one [`leave`](Budget::leave).
    pub fn enter(&self) -> Result<(), Exhausted> {
        let depth_left = self.depth_left.get().checked_sub(1).ok_or(Exhausted::Depth)?;
        self.spend(1)?;
        self.depth_left.set(depth_left);
        Ok(())
    }

    /// Comes back from one level.
    pub fn leave(&self) {
        self.depth_left.set(self.depth_left.get().saturating_add(1));
    }

    /// Runs `work` one level deeper.
    pub fn nested<T>(&self, work: impl FnOnce() -> T) -> Result<T, Exhausted> {
        self.enter()?;
        let result = work();
        self.leave();
        Ok(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_comes_back_and_steps_do_not() {
        let budget = Budget::new(1, 2);
        assert_eq!(budget.nested(|| budget.nested(|| ())), Ok(Err(Exhausted::Depth)));
        assert_eq!(budget.nested(|| 7), Ok(7));
        assert_eq!(budget.nested(|| ()), Err(Exhausted::Steps));
        budget.grant(10);
        assert!(budget.is_spent());
    }
}
