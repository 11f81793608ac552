//! Clauses in, models out. The only file that names z3.

use crate::control::Control;
use rustc_hash::FxHashSet;
use std::cell::Cell;
use std::fmt::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use z3::ast::Bool;
use z3::{Context, Optimize, Params, SatResult, StatisticsValue};

const LONGEST_TRANSCRIPT: usize = 256 << 20;

/// What one of Z3's own units of effort costs, and what any query does, in simulated steps.
const RESOURCE_WORK: u64 = 20;
const QUERY_WORK: u64 = 20_000;

thread_local! {
    /// Z3's count of its effort after the last query. All solvers of a thread share it.
    static RESOURCES: Cell<u32> = const { Cell::new(0) };
}

/// A variable or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

impl Literal {
    pub const TRUE: Literal = Literal(0);
    pub const FALSE: Literal = Literal(1);

    pub fn constant(value: bool) -> Literal {
        Literal(u32::from(!value))
    }
}

impl std::ops::Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            0 | 1 => write!(f, "{}", self.0 == 0),
            code if code % 2 == 0 => write!(f, "x{}", code / 2),
            code => write!(f, "(not x{})", code / 2),
        }
    }
}

pub enum Answer {
    Model(Model),
    /// These of the assumptions cannot all hold; with none, the clauses themselves cannot.
    Conflict(Vec<Literal>),
    /// The budget or the time ran out.
    Unknown,
}

pub struct Model(z3::Model);

enum Engine {
    Incremental(z3::Solver),
    Optimising(Optimize),
}

/// One Z3 instance. It belongs to the thread that made it.
pub struct Solver<'a> {
    engine: Engine,
    /// Indexed by literal.
    terms: Vec<Bool>,
    control: &'a Control,
    script: Option<String>,
}

impl<'a> Solver<'a> {
    /// A solver that is quick to ask again after more clauses.
    pub fn new(control: &'a Control) -> Solver<'a> {
        Solver::with(control, || Engine::Incremental(z3::Solver::new_for_logic("QF_FD").expect("Z3 knows QF_FD")))
    }

    /// A solver that minimises what [`Solver::charge`] adds up.
    pub fn optimising(control: &'a Control) -> Solver<'a> {
        Solver::with(control, || Engine::Optimising(Optimize::new()))
    }

    fn with(control: &'a Control, engine: impl FnOnce() -> Engine) -> Solver<'a> {
        static SET_UP: Once = Once::new();
        SET_UP.call_once(|| z3::set_global_param("model.compact", "false"));
        let script =
            control.transcript.as_ref().map(|_| "(set-option :produce-models true)\n(set-logic QF_LIA)\n".into());
        Solver { engine: engine(), terms: vec![Bool::from_bool(true), Bool::from_bool(false)], control, script }
    }

    fn note(&mut self, command: fmt::Arguments) {
        if let Some(script) = &mut self.script {
            writeln!(script, "{command}").expect("strings accept writes");
        }
    }

    /// Adds a query to the transcript. Each stands alone, since solvers differ in how to ask twice.
    fn transcribe(&self, assumptions: &[Literal]) {
        let Some((script, Ok(mut transcript))) =
            self.script.as_ref().zip(self.control.transcript.as_ref().map(|shared| shared.lock()))
        else {
            return;
        };
        if transcript.len() > LONGEST_TRANSCRIPT {
            return self.control.warn("the SMT-LIB script has reached 256 MiB, so later queries are left out");
        }
        let assumed: String = assumptions.iter().map(|literal| format!("(assert {literal})\n")).collect();
        transcript.extend([script, &assumed, "(check-sat)\n(reset)\n"]);
    }

    fn spaced(&self, literals: &[Literal]) -> String {
        literals.iter().filter(|_| self.script.is_some()).map(|literal| format!(" {literal}")).collect()
    }

    fn term(&self, literal: Literal) -> &Bool {
        &self.terms[literal.0 as usize]
    }

    fn assert(&self, term: &Bool) {
        match &self.engine {
            Engine::Incremental(solver) => solver.assert(term),
            Engine::Optimising(solver) => solver.assert(term),
        }
    }

    pub fn variable(&mut self) -> Literal {
        let literal = Literal(self.terms.len() as u32);
        let term = Bool::new_const(literal.0 / 2);
        self.terms.extend([term.clone(), term.not()]);
        self.note(format_args!("(declare-const {literal} Bool)"));
        literal
    }

    pub fn clause(&mut self, literals: impl IntoIterator<Item = Literal>) {
        let mut literals: Vec<Literal> = literals.into_iter().filter(|&literal| literal != Literal::FALSE).collect();
        if literals.contains(&Literal::TRUE) {
            return;
        }
        literals.extend(literals.is_empty().then_some(Literal::FALSE));
        self.assert(&Bool::or(&literals.iter().map(|&literal| self.term(literal)).collect::<Vec<_>>()));
        self.note(format_args!("(assert (or false{}))", self.spaced(&literals)));
    }

    pub fn at_most_one(&mut self, literals: &[Literal]) {
        let literals: Vec<Literal> = literals.iter().copied().filter(|&literal| literal != Literal::FALSE).collect();
        if literals.len() <= 7 {
            return (0..literals.len()).for_each(|i| (0..i).for_each(|j| self.clause([!literals[i], !literals[j]])));
        }
        self.assert(&Bool::pb_le(&literals.iter().map(|&literal| (self.term(literal), 1)).collect::<Vec<_>>(), 1));
        if self.script.is_some() {
            let terms: String = literals.iter().map(|literal| format!(" (ite {literal} 1 0)")).collect();
            self.note(format_args!("(assert (<= (+{terms}) 1))"));
        }
    }

    /// `count` literals, of which exactly one holds; those not `allowed` are false.
    pub fn choice(&mut self, count: usize, allowed: impl Fn(usize) -> bool) -> Vec<Literal> {
        let forced = (0..count).filter(|&i| allowed(i)).count() == 1;
        let literals: Vec<Literal> = (0..count)
            .map(|i| if forced || !allowed(i) { Literal::constant(allowed(i)) } else { self.variable() })
            .collect();
        self.clause(literals.iter().copied());
        self.at_most_one(&literals);
        literals
    }

    /// A literal that holds just when all of `literals` do.
    pub fn all(&mut self, literals: impl IntoIterator<Item = Literal>) -> Literal {
        let literals: Vec<Literal> = literals.into_iter().filter(|&literal| literal != Literal::TRUE).collect();
        match literals[..] {
            _ if literals.contains(&Literal::FALSE) => Literal::FALSE,
            [] => Literal::TRUE,
            [single] => single,
            _ => {
                let all = self.variable();
                for &literal in &literals {
                    self.clause([!all, literal]);
                }
                self.clause(literals.iter().map(|&literal| !literal).chain([all]));
                all
            }
        }
    }

    /// A literal that holds just when one of `literals` does.
    pub fn any(&mut self, literals: impl IntoIterator<Item = Literal>) -> Literal {
        !self.all(literals.into_iter().map(|literal| !literal))
    }

    /// Makes an optimising solver pay `cost` if `literal` holds.
    pub fn charge(&mut self, literal: Literal, cost: u32) {
        let Engine::Optimising(solver) = &self.engine else { panic!("only an optimising solver has costs") };
        solver.assert_soft(self.term(!literal), cost, None);
        self.note(format_args!("; (assert-soft {} :weight {cost})", !literal));
    }

    /// Solves under `assumptions`, giving up after about `conflicts` dead ends.
    pub fn solve(&mut self, assumptions: &[Literal], conflicts: u32) -> Answer {
        if self.control.stopped() {
            return Answer::Unknown;
        }
        self.control.meter.asked_solver();
        let assumed: Vec<Bool> = assumptions.iter().map(|&literal| self.term(literal).clone()).collect();
        self.transcribe(assumptions);
        let mut params = Params::new();
        params.set_bool("ctrl_c", false);
        let result = self.interruptible(|| match &self.engine {
            Engine::Incremental(solver) => {
                params.set_u32("max_conflicts", conflicts);
                params.set_u32("random_seed", self.control.seed as u32);
                solver.set_params(&params);
                solver.check_assumptions(&assumed)
            }
            Engine::Optimising(solver) => {
                params.set_u32("rlimit", conflicts.saturating_mul(200));
                solver.set_params(&params);
                solver.check(&assumed)
            }
        });
        let is_stopped = self.control.stopped();
        self.pay();
        match (result, &self.engine) {
            _ if is_stopped => Answer::Unknown,
            (SatResult::Unknown, _) => Answer::Unknown,
            (SatResult::Sat, Engine::Incremental(solver)) => {
                solver.get_model().map_or(Answer::Unknown, |model| Answer::Model(Model(model)))
            }
            (SatResult::Sat, Engine::Optimising(solver)) => {
                solver.get_model().map_or(Answer::Unknown, |model| Answer::Model(Model(model)))
            }
            (SatResult::Unsat, Engine::Optimising(_)) => Answer::Conflict(assumptions.to_vec()),
            (SatResult::Unsat, Engine::Incremental(solver)) => {
                let core: FxHashSet<Bool> = solver.get_unsat_core().into_iter().collect();
                Answer::Conflict(
                    assumptions.iter().copied().filter(|&literal| core.contains(self.term(literal))).collect(),
                )
            }
        }
    }

    fn statistic(&self, name: &str) -> f64 {
        let statistics = match &self.engine {
            Engine::Incremental(solver) => solver.get_statistics(),
            Engine::Optimising(solver) => solver.get_statistics(),
        };
        match statistics.value(name) {
            Some(StatisticsValue::UInt(value)) => value.into(),
            Some(StatisticsValue::Double(value)) => value,
            None => 0.0,
        }
    }

    /// Puts the last query on the meter, by Z3's own count, which does not depend on the machine.
    fn pay(&self) {
        // Some versions of Z3 let the count wrap at 32 bits.
        let now = self.statistic("rlimit count") as u64 as u32;
        let spent = now.wrapping_sub(RESOURCES.replace(now));
        self.control.meter.spend(QUERY_WORK + RESOURCE_WORK * u64::from(spent));
    }

    /// The memory that Z3 holds, for this solver and all others.
    pub fn megabytes(&self) -> usize {
        self.statistic("memory") as usize
    }

    /// Z3 loses an interrupt that comes before its check begins, so the watcher keeps sending them.
    fn interruptible(&self, check: impl FnOnce() -> SatResult) -> SatResult {
        let context = Context::thread_local();
        let done = AtomicBool::new(false);
        let control = self.control;
        let handle = context.handle();
        std::thread::scope(|scope| {
            let watcher = scope.spawn(|| {
                while !done.load(Ordering::Acquire) {
                    if control.stopped() {
                        handle.interrupt();
                    }
                    std::thread::park_timeout(Duration::from_millis(20));
                }
            });
            let result = check();
            done.store(true, Ordering::Release);
            watcher.thread().unpark();
            result
        })
    }

    pub fn holds(&self, model: &Model, literal: Literal) -> bool {
        let variable = literal.0 < 2
            || model
                .0
                .get_const_interp(self.term(Literal(literal.0 & !1)))
                .and_then(|value| value.as_bool())
                .unwrap_or(false);
        variable != (literal.0 % 2 == 1)
    }

    /// Which literal of a [`Solver::choice`] holds.
    pub fn chosen(&self, model: &Model, choice: &[Literal]) -> usize {
        choice.iter().position(|&literal| self.holds(model, literal)).unwrap_or(0)
    }
}
