//! The loop, with a proposer of the caller's.

use crate::control::Control;
use crate::engine::{Budget, Clock, Plan, Problem, Proposer, Request, Synthesis, Team};
use crate::error::Result;
use crate::model::MAX_COLOUR;

/// Lets `proposers` take turns until one's table passes the request's mazes.
///
/// A proposer cannot make the result false. Its tables are verified, those above the request's
/// highest colour are turned down, and a claim that there is no answer goes to the proof checker.
///
/// ```
/// use pulisynth::{Class, Control, Document, Evidence, Format, Maze, Outcome, Proposal, Proposer};
/// use pulisynth::{Request, Verdict, run, synthesize};
///
/// /// Tries orders of directions, and skips those that a known maze rules out.
/// struct Orders(Vec<&'static str>, Vec<Maze>);
///
/// impl Proposer for Orders {
///     fn propose(&mut self) -> Proposal {
///         let Some(order) = self.0.pop() else { return Proposal::Exhausted };
///         let rules = format!("goal -> 1, stop\nfirst {order} is 0 -> 1, go it");
///         let document = Document::parse("order", &rules, Format::Rules, &Control::default()).unwrap();
///         let passes = self.1.iter().all(|maze| run(document.table(), maze).outcome == Outcome::Pass);
///         if passes { Proposal::Table(document.table().clone()) } else { Proposal::Working }
///     }
///
///     fn learn(&mut self, verdict: &Verdict) {
///         self.1.extend(&verdict.counterexamples);
///     }
///
///     fn method(&self) -> &'static str {
///         "trying orders"
///     }
/// }
///
/// let mut request = Request::default();
/// request.scope = Class::TwoRow.into();
/// let mut orders = Orders(vec!["ESN", "SE", "ES"], Vec::new());
/// let found = synthesize(&mut [&mut orders], &request, &Control::default())?;
/// assert_eq!((found.evidence, found.method), (Some(Evidence::Proved), "trying orders"));
/// # Ok::<(), pulisynth::Error>(())
/// ```
pub fn synthesize(proposers: &mut [&mut dyn Proposer], request: &Request, control: &Control) -> Result<Synthesis> {
    let clock = Clock::new(control);
    let mut search = request.begin("synthesize", None, &clock)?;
    let top = request.max_colour.unwrap_or(MAX_COLOUR);
    search.pose(&Problem::free(request.scope.task, top));
    let roles: Vec<&'static str> = proposers.iter().map(|proposer| proposer.method()).collect();
    let mut team = Team::default();
    for (role, proposer) in roles.iter().zip(proposers) {
        team = team.with(role, &mut **proposer);
    }
    let plan = Plan::default().then("searching", &roles, Budget::Unlimited);
    Ok(Synthesis::from(search.follow(&plan, &mut team)?).after(&search))
}
