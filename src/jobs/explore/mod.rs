//! `explore`: strategies that nobody gave, from a strategy, from a sketch or from nothing.

mod invent;

use super::holes::widening;
use crate::control::{Control, Shard};
use crate::document::Document;
use crate::engine::{Answer, Budget, Clock, Effort, Found, Plan, Problem, Request, Search, Status, StopReason, Team};
use crate::engine::{method, role};
use crate::error::{Error, Result};
use crate::proof::Certificate;
use crate::propose::local_search::{Aim, LocalSearch};
use crate::propose::{refute::refute, sketch::Filler, walk::Walks};
use crate::rules::{RuleFile, RuleList, recover};
use crate::verify::{Evidence, Finding, Verdict};
use serde::{Deserialize, Serialize};

/// For this long after each find, a strategy must differ on mazes without forks too.
const CHOOSY: Budget = Budget::Rounds(25);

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
    /// With `Proved`: no run takes more steps.
    #[serde(default)]
    pub step_bound: Option<u32>,
    /// With `Tested` on a class: why there is no proof.
    #[serde(default)]
    pub unproved: Option<String>,
    /// What found it.
    pub method: String,
    /// How its walk differs from each one before it.
    pub differences: Vec<String>,
}

fn prefix(shard: Shard) -> String {
    if shard.count > 1 { format!("shard-{}-", shard.index) } else { String::new() }
}

impl Discovery {
    fn of(found: &Found, name: String, search: &Search) -> Discovery {
        let (file, method) = match found.document().rule_file() {
            Some(file) => (file.clone(), found.method),
            None => {
                let method =
                    if found.method == method::EVOLUTION { method::EVOLUTION_OVER_TABLE } else { found.method };
                (RuleFile::of("strategy", &recover(found.table(), &search.clock.whole)), method)
            }
        };
        Discovery {
            name,
            text: file.text(),
            z_star: file.list().table().z_star(),
            rules: file.rules.len(),
            worst_steps: found.verdict().longest.map_or(0, |longest| longest.0),
            evidence: found.verdict().evidence,
            step_bound: found.verdict().step_bound,
            unproved: found.verdict().unproved.clone(),
            method: method.into(),
            differences: Vec::new(),
        }
    }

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
    /// The first strategy on the way that earns `partial`, where a search looks for that first.
    pub partial: Option<Discovery>,
    /// With `Impossible`: the proof. That of a shard may be about its own part of the tables.
    pub certificate: Option<Certificate>,
    /// With `Undecided`: why.
    pub reason: Option<StopReason>,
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
    partial: Option<Discovery>,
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
    let clock = Clock::new(control);
    let search = request.begin(&format!("explore {shard}"), None, &clock)?;
    let saved: Vec<Discovery> = serde_json::from_value(search.journal.gains().clone()).unwrap_or_default();
    let mut explorer = Explorer {
        search,
        request,
        count,
        shard,
        walks: Walks::new(&request.scope, &mut control.random(0x3a1c), control),
        found: Vec::new(),
        partial: None,
        keep,
    };
    if !explorer.take_back(saved)? {
        let (reason, effort) = (Some(explorer.search.stop_reason()), explorer.search.effort());
        return Ok(Exploration { reason, effort, ..Exploration::default() });
    }
    let known = request.max_colour.or(request.strategy.as_ref().map(Document::mentioned));
    let mut ending = None;
    // Where a breadth-first search is needed, none has ever been evolved in fewer colours than arrows take.
    let divisor = |top: u8| if request.needs_patience() && top < 5 { 20 } else { 2 };
    for (top, budget) in request.tops(known, |top| control.settings.rounds_a_colour / divisor(top) * top as usize) {
        if !explorer.wants_more() {
            break;
        }
        ending = explorer.at(top, budget)?.filter(|_| known.is_some());
    }
    let Explorer { search, found, partial, .. } = explorer;
    let mut result = Exploration { discoveries: found, partial, effort: search.effort(), ..Exploration::default() };
    match ending {
        _ if result.discoveries.len() >= count => result.status = Status::Ok,
        Some(Answer::Impossible(proof)) => {
            (result.status, result.certificate) = (Status::Impossible, Some(proof.into_certificate()))
        }
        Some(Answer::Undecided(reason)) => result.reason = Some(reason),
        _ => result.reason = Some(search.stop_reason()),
    }
    result.attempt = search.attempt_as_read().filter(|_| result.discoveries.is_empty() && result.certificate.is_none());
    Ok(result)
}

/// Those of `discoveries` that walk unlike all before them, with their differences said afresh.
pub fn distinct(discoveries: Vec<Discovery>, request: &Request, control: &Control) -> Result<Vec<Discovery>> {
    let mut walks = Walks::new(&request.scope, &mut control.random(0x3a1c), control);
    let mut kept = Vec::new();
    for discovery in discoveries {
        let table = discovery.document()?.table;
        if walks.is_new_table(&table, false, control) {
            let name = format!("strategy-{}", kept.len() + 1);
            kept.push(Discovery { differences: walks.add(&name, &table, control), name, ..discovery });
        }
    }
    Ok(kept)
}

/// Makes `found` a discovery, hands it to `keep`, and saves the checkpoint.
fn add(
    found: &Found,
    shard: Shard,
    walks: &mut Walks,
    all: &mut Vec<Discovery>,
    keep: &mut dyn FnMut(&Discovery) -> Result<()>,
    search: &mut Search,
) -> Result<()> {
    let name = format!("{}strategy-{}", prefix(shard), all.len() + 1);
    let discovery = Discovery {
        differences: walks.add(&name, found.table(), search.control),
        ..Discovery::of(found, name, search)
    };
    keep(&discovery)?;
    all.push(discovery);
    search.journal.remember(|| serde_json::json!(all))
}

impl Explorer<'_> {
    fn wants_more(&self) -> bool {
        self.found.len() < self.count && !self.search.control.stopped()
    }

    /// Takes back the strategies of a checkpoint, each after a check of its own, since a file's word is no
    /// evidence. Returns false if it was stopped first.
    fn take_back(&mut self, saved: Vec<Discovery>) -> Result<bool> {
        for discovery in saved {
            let document = discovery.document()?;
            match self.search.check(document.table(), &|_| false) {
                Finding::Passed(verified) => {
                    let name = format!("{}strategy-{}", prefix(self.shard), self.found.len() + 1);
                    let found = Found::new(*verified, method::GIVEN).stated_as(document);
                    let differences = self.walks.add(&name, found.table(), self.search.control);
                    let checked = Discovery {
                        method: discovery.method,
                        differences,
                        ..Discovery::of(&found, name, &self.search)
                    };
                    (self.keep)(&checked)?;
                    self.found.push(checked);
                }
                Finding::Failed(verdict) => _ = self.search.journal.add(&verdict.counterexamples),
                Finding::Stopped => return Ok(false),
            }
        }
        Ok(true)
    }

    fn add(&mut self, found: &Found) -> Result<()> {
        add(found, self.shard, &mut self.walks, &mut self.found, self.keep, &mut self.search)
    }

    /// Searches with colours up to `top`. Returns how that ended, if there is more to say than what was found.
    fn at(&mut self, top: u8, budget: Budget) -> Result<Option<Answer>> {
        self.search.claim = None;
        self.search.limit_colours(top);
        let control = self.search.control;
        let mut problem = Problem::free(self.request.scope.task, top);
        let mut ancestor = None;
        match self.request.strategy.as_ref() {
            Some(sketch) if sketch.holes() > 0 => {
                let file = sketch.rule_file().ok_or_else(|| {
                    Error::Usage("to explore, a sketch must be a .rules file; use `fill` for a .tbl with holes".into())
                })?;
                return self.fill(file, &problem).map(Some);
            }
            Some(strategy) if strategy.table.z_star() <= top => {
                let verdict = self.search.oracle.sample(&strategy.table, 200_000_000);
                if verdict.counterexamples.is_empty() {
                    self.walks.add("the given strategy", &strategy.table, control);
                    return self.vary(strategy.rules(control), top, &verdict, Budget::Unlimited).map(|()| None);
                }
                problem.palette = strategy.palette();
                match strategy.rule_file() {
                    Some(file) => ancestor = Some(file.list().rules),
                    None => problem.given = strategy.table.clone(),
                }
            }
            _ => {}
        }
        let free = Problem::free(self.request.scope.task, top);
        if let Some(mazes) = refute(&free, &self.request.scope.training(300, control), 3_000_000, control) {
            self.search.claim = Some(free.claim());
            return self.search.refute(mazes).map(Some);
        }
        self.invent(&problem, ancestor.unwrap_or_default(), budget)
    }

    fn fill(&mut self, sketch: &RuleFile, problem: &Problem) -> Result<Answer> {
        let control = self.search.control;
        if sketch.painted() > problem.top {
            return Err(Error::Usage(format!(
                "the sketch already paints colour {}; raise the highest colour",
                sketch.painted()
            )));
        }
        let Explorer { search, request, count, shard, walks, found, keep, .. } = self;
        widening(sketch, problem.top, search, |sketch, search| {
            let mut filler = Filler::new(sketch, problem.top, request.scope.training(120, control), control);
            let plan = Plan::default().then("filling holes", &[role::SKETCH], Budget::Unlimited).led_by(role::SKETCH);
            let mut team = Team::default().with(role::SKETCH, &mut filler);
            loop {
                let (known, limits) = (walks.clone(), control.clone());
                search.wanted = Some(Box::new(move |table| known.is_new_table(table, false, &limits)));
                // With a strategy in hand, running out of fillings proves nothing.
                search.claim = search.claim.take().filter(|_| found.is_empty());
                let answer = search.follow(&plan, &mut team)?;
                let Answer::Solved(filled) = &answer else {
                    drop(team);
                    return Ok((answer, filler.ruled_out));
                };
                add(filled, *shard, walks, found, *keep, search)?;
                if found.len() >= *count {
                    return Ok((answer, false));
                }
            }
        })
    }

    /// Varies `list` until its walk is new, again and again. Gives up once `budget` is spent without a find.
    fn vary(&mut self, list: RuleList, top: u8, verdict: &Verdict, budget: Budget) -> Result<()> {
        let control = self.search.control;
        let mut mazes = self.request.scope.training(200, control);
        mazes.extend(verdict.reached.values().step_by(8).collect::<std::collections::BTreeSet<_>>());
        let mut local_search = LocalSearch::new(
            list,
            top,
            Aim::Rules,
            mazes,
            self.shard.index as u64 + self.search.journal.rounds() as u64 * 100_000,
            control,
        );
        while self.wants_more() {
            let mut end = Answer::Undecided(StopReason::Exhausted);
            for (deeply, budget) in [(true, CHOOSY), (false, budget)] {
                if end.is_undecided() {
                    local_search.aim = Aim::Novelty(self.walks.clone(), deeply);
                    end = self.search.solve("varying a strategy", role::VARY, &mut local_search, budget)?;
                }
            }
            let Answer::Solved(found) = end else { break };
            local_search.accept();
            self.add(&found)?;
        }
        Ok(())
    }
}
