//! The proposers that a plan may call on.

use super::proposer::Proposer;

type Maker<'a> = Box<dyn (FnOnce() -> &'a mut dyn Proposer) + 'a>;

pub(super) struct Member<'a> {
    pub role: &'static str,
    maker: Option<Maker<'a>>,
    made: Option<&'a mut dyn Proposer>,
    /// How many of the search's counterexamples it has been told; `None` before its first phase.
    pub told: Option<usize>,
}

impl Member<'_> {
    pub fn proposer(&mut self) -> &mut dyn Proposer {
        if let Some(make) = self.maker.take() {
            self.made = Some(make());
        }
        *self.made.as_mut().expect("a member is made or can be")
    }
}

/// Proposers by their roles. They stay the job's own, so it can ask them more once the team is dropped.
///
/// A team remembers what each has been told. One that is kept for another plan goes on where it was.
#[derive(Default)]
pub struct Team<'a> {
    pub(super) members: Vec<Member<'a>>,
}

impl<'a> Team<'a> {
    pub fn with(mut self, role: &'static str, proposer: &'a mut dyn Proposer) -> Team<'a> {
        self.members.push(Member { role, maker: None, made: Some(proposer), told: None });
        self
    }

    /// A proposer that is only made, and put in `slot`, if a phase comes to need it.
    pub fn with_later<P: Proposer + 'a>(
        mut self,
        role: &'static str,
        slot: &'a mut Option<P>,
        make: impl FnOnce() -> P + 'a,
    ) -> Team<'a> {
        let maker: Maker<'a> = Box::new(move || slot.insert(make()));
        self.members.push(Member { role, maker: Some(maker), made: None, told: None });
        self
    }
}
