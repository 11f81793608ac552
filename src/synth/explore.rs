//! `explore`: strategies that nobody gave, from a strategy, from a sketch or from nothing.

use super::certificate::Certificate;
use super::drift::{Aim, Drift};
use super::evolve::Evolution;
use super::problem::Problem;
use super::proposer::Proposer;
use super::refute::refute;
use super::request::{ROUNDS_A_COLOUR, Request, Status, tops};
use super::search::{Effort, End, Found, Search};
use super::sketcher::Sketcher;
use super::unroller::{Depth, Unroller, blank_sketch};
use super::walk::Walks;
use crate::control::{Control, Shard};
use crate::error::{Error, Result};
use crate::format::Document;
use crate::model::Table;
use crate::rules::{Rule, RuleFile, RuleList, recover};
use crate::sim::Runner;
use crate::verify::{Evidence, Verdict};
use serde::{Deserialize, Serialize};

/// For this many rounds after each find, a strategy must differ on mazes without forks too.
const CHOOSY_ROUNDS: usize = 25;

/// A strategy that passed verification.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Discovery {
    /// Its name, which is also its files'.
    pub name: String,
    /// Its rules, as a `.rules` file.
    pub text: String,
    /// Its Z\*.
    pub z_star: u8,
    /// How many rules it has.
    pub rules: usize,
    /// The steps on the slowest maze found.
    pub worst_steps: u32,
    /// Why it is believed.
    pub evidence: Option<Evidence>,
    /// What found it.
    pub method: String,
    /// How its walk differs from each one before it.
    pub differences: Vec<String>,
}

impl Discovery {
    /// The strategy itself.
    pub fn document(&self) -> Result<Document> {
        RuleFile::parse(&self.name, &self.text).map(Document::of_file)
    }
}

/// The result of `explore`, or of one shard of it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exploration {
    /// `Ok` if there are as many strategies as were asked for.
    pub status: Status,
    /// The strategies.
    pub discoveries: Vec<Discovery>,
    /// With `Impossible`: the proof.
    pub certificate: Option<Certificate>,
    /// With no strategy: the table that came nearest, and the share of the search's mazes that it fails.
    pub attempt: Option<(Document, f64)>,
    /// What it cost.
    pub effort: Effort,
}

struct Explorer<'a> {
    search: Search<'a>,
    request: &'a Request,
    count: usize,
    shard: Shard,
    walks: Walks,
    found: Vec<Discovery>,
    keep: &'a mut dyn FnMut(&Discovery) -> Result<()>,
}

/// Looks for `count` strategies that differ in their walks, and gives each to `keep` at once.
///
/// The request's strategy may be a sketch with holes, or a table that falls short. The highest
/// colour defaults to the strategy's; with none, the search starts at 1 and rises. Each shard
/// searches from other seeds.
pub fn explore(
    request: &Request,
    count: usize,
    shard: Shard,
    control: &Control,
    keep: &mut dyn FnMut(&Discovery) -> Result<()>,
) -> Result<Exploration> {
    let search = request.begin(&format!("explore {shard}"), None, control)?;
    let saved: Vec<Discovery> = serde_json::from_value(search.journal.gains.clone()).unwrap_or_default();
    let mut explorer = Explorer {
        search,
        request,
        count,
        shard,
        walks: Walks::new(&request.scope, &mut control.random(0x3a1c)),
        found: Vec::new(),
        keep,
    };
    for discovery in saved {
        explorer.walks.add(&discovery.name, discovery.document()?.table());
        (explorer.keep)(&discovery)?;
        explorer.found.push(discovery);
    }
    let known = request.max_colour.or(request.strategy.as_ref().map(Document::mentioned));
    let mut certificate = None;
    for top in tops(known, control) {
        certificate = explorer
            .at(top, if known.is_some() { usize::MAX } else { ROUNDS_A_COLOUR / 2 * top as usize })?
            .filter(|_| known.is_some());
        if explorer.found.len() >= count {
            break;
        }
    }
    let Explorer { search, found, .. } = explorer;
    let status = if found.len() >= count {
        Status::Ok
    } else if certificate.is_some() {
        Status::Impossible
    } else {
        Status::Undecided
    };
    let attempt = search
        .attempt
        .clone()
        .filter(|_| found.is_empty() && certificate.is_none())
        .map(|(table, failing)| (table.into(), failing));
    Ok(Exploration { status, discoveries: found, certificate, attempt, effort: search.effort() })
}

/// Those of `discoveries` that walk unlike all before them, with their differences said afresh.
pub fn distinct(discoveries: Vec<Discovery>, request: &Request, control: &Control) -> Result<Vec<Discovery>> {
    let mut walks = Walks::new(&request.scope, &mut control.random(0x3a1c));
    let mut kept = Vec::new();
    for discovery in discoveries {
        let table = discovery.document()?.table;
        if walks.is_new(&mut Runner::new(table.z_star()), |view| table.get(view), false) {
            let name = format!("strategy-{}", kept.len() + 1);
            kept.push(Discovery { differences: walks.add(&name, &table), name, ..discovery });
        }
    }
    Ok(kept)
}

impl Explorer<'_> {
    fn wants_more(&self) -> bool {
        self.found.len() < self.count && !self.search.control.stopped()
    }

    fn is_new(&self, table: &Table, deeply: bool) -> bool {
        self.walks.is_new(&mut Runner::new(table.z_star()), |view| table.get(view), deeply)
    }

    /// The rules that state `found`, and the name of what found it.
    fn stated(&self, found: &Found) -> (RuleFile, &'static str) {
        match &found.rules {
            Some(file) => (file.clone(), found.method.name()),
            None => (
                RuleFile::of("strategy", &recover(&found.table, self.search.control)),
                "evolution over the given table",
            ),
        }
    }

    fn add(&mut self, found: &Found) -> Result<()> {
        let (file, method) = self.stated(found);
        let verdict = &found.verdict;
        let table = file.list().table();
        let number = self.found.len() + 1;
        let name = if self.shard.count > 1 {
            format!("shard-{}-strategy-{number}", self.shard.index)
        } else {
            format!("strategy-{number}")
        };
        let differences = self.walks.add(&name, &table);
        let worst_steps = verdict.longest.map_or(0, |longest| longest.0);
        let discovery = Discovery {
            name,
            text: file.text(),
            z_star: table.z_star(),
            rules: file.rules.len(),
            worst_steps,
            evidence: verdict.evidence,
            method: method.into(),
            differences,
        };
        (self.keep)(&discovery)?;
        self.found.push(discovery);
        self.search.journal.remember(|| serde_json::json!(self.found))
    }

    fn at(&mut self, top: u8, rounds: usize) -> Result<Option<Certificate>> {
        let control = self.search.control;
        let mut problem = Problem { top, ..Problem::default() };
        let mut ancestor = None;
        match self.request.strategy.as_ref() {
            Some(sketch) if sketch.holes() > 0 => {
                let file = sketch.rule_file().ok_or_else(|| {
                    Error::Usage("to explore, a sketch must be a .rules file; use `fill` for a .tbl with holes".into())
                })?;
                return self.fill(&file.with_colours(top)?, &problem);
            }
            Some(strategy) if strategy.table.z_star() <= top => {
                let verdict = self.search.oracle.check(&strategy.table, 200_000_000, &|_| false);
                if verdict.counterexamples.is_empty() {
                    self.walks.add("the given strategy", &strategy.table);
                    return self.vary(strategy.rules(control), top, &verdict, usize::MAX).map(|()| None);
                }
                problem.palette = strategy.palette();
                match strategy.rule_file() {
                    Some(file) => ancestor = Some(file.list().rules),
                    None => problem.given = strategy.table.clone(),
                }
            }
            _ => {}
        }
        let free = Problem { top, ..Problem::default() };
        if let Some(mazes) = refute(&free, &self.request.training(300, control), 3_000_000) {
            return Ok(Some(self.request.certificate(&free, None, mazes)));
        }
        self.invent(&problem, ancestor.unwrap_or_default(), rounds).map(|()| None)
    }

    fn fill(&mut self, sketch: &RuleFile, problem: &Problem) -> Result<Option<Certificate>> {
        let control = self.search.control;
        if sketch.painted() > problem.top {
            return Err(Error::Usage(format!(
                "the sketch already paints colour {}; raise the highest colour",
                sketch.painted()
            )));
        }
        let mut sketcher = Sketcher::new(sketch, problem.top, self.request.training(120, control), control);
        while self.wants_more() {
            let walks = self.walks.clone();
            self.search.wanted = Some(Box::new(move |table| {
                walks.is_new(&mut Runner::new(table.z_star()), |view| table.get(view), false)
            }));
            match self.search.solve("filling holes", &mut [&mut sketcher], usize::MAX)? {
                End::Found(found) => self.add(&found)?,
                End::Refuted(mazes) => return Ok(Some(self.request.certificate(problem, Some(sketch.text()), mazes))),
                End::Undecided => break,
            }
        }
        Ok(None)
    }

    /// Varies `list` until its walk is new, again and again. Gives up after `rounds` without a find.
    fn vary(&mut self, list: RuleList, top: u8, verdict: &Verdict, rounds: usize) -> Result<()> {
        let control = self.search.control;
        let mut mazes = self.request.training(200, control);
        mazes.extend(verdict.reached.values().step_by(8).collect::<std::collections::BTreeSet<_>>());
        let mut drift = Drift::new(
            list,
            top,
            Aim::Rules,
            mazes,
            self.shard.index as u64 + self.search.journal.rounds as u64 * 100_000,
            control,
        );
        while self.wants_more() {
            let mut end = End::Undecided;
            for (deeply, rounds) in [(true, CHOOSY_ROUNDS), (false, rounds)] {
                if end.is_undecided() {
                    drift.aim = Aim::Novelty(self.walks.clone(), deeply);
                    end = self.search.solve("varying a strategy", &mut [&mut drift], rounds)?;
                }
            }
            let End::Found(found) = end else { break };
            drift.accept();
            self.add(&found)?;
        }
        Ok(())
    }

    fn invent(&mut self, problem: &Problem, ancestor: Vec<Rule>, rounds: usize) -> Result<()> {
        let control = self.search.control;
        let top = problem.top;
        let mazes = self.request.training(400, self.search.control);
        let solvable = top == 1 && self.shard.index == 1 && problem.given.is_empty();
        let sketches: Vec<RuleFile> = (2..=8).filter(|_| solvable).map(|rules| blank_sketch(rules, top)).collect();
        let depths = [2, 4, 6]
            .into_iter()
            .flat_map(|pace| sketches.iter().map(move |sketch| Depth { sketch: Some(sketch), pace }))
            .collect();
        let mut unroller = Unroller::new(problem, depths, mazes.clone(), control);
        let mut evolution =
            Evolution::new(problem, ancestor, mazes, self.request.needs_patience(), self.shard.index as u64, control);
        let mut repeats = 0;
        while self.wants_more() {
            let proposers: &mut [&mut dyn Proposer] = &mut [&mut unroller, &mut evolution];
            let End::Found(found) = self.search.solve(&format!("searching with Z* = {top}"), proposers, rounds)? else {
                break;
            };
            repeats += 1;
            if self.is_new(&found.table, repeats < 3) {
                self.add(&found)?;
                repeats = 0;
            } else if repeats >= 3 {
                self.vary(self.stated(&found).0.list(), top, &found.verdict, CHOOSY_ROUNDS)?;
            }
        }
        Ok(())
    }
}
