//! One build for many edits (mutant schemata): each site takes the alternative that a run names.
//!
//! Every alternative gets a line of its own, so the compiler's errors say which to leave out.

use super::build::{Failure, Program, Purpose};
use super::code::{Code, spliced};
use super::edits::{Shape, Site, SourceEdit};
use super::recording::Delta;
use super::run::{Ending, Options};
use super::submission::Submission;
use crate::control::Control;
use crate::model::View;
use crate::sorting::Sort;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::time::Duration;

const IN_MACRO: &str = "in definition of macro";
/// The builds that may fail before the edits are built one by one.
const MOST_BUILDS: usize = 9;

/// Up to this many edits share one program.
const FEW_EDITS: usize = 200;

type Alternative = (Site, Vec<u8>);

/// The instrumented source, as it is being written.
struct Writer<'a> {
    code: &'a [u8],
    /// Each site before those inside it, with its alternatives.
    sites: Vec<(&'a Site, Vec<&'a [u8]>)>,
    next: usize,
    text: Vec<u8>,
    /// Where in the text each alternative is.
    spans: Vec<(Range<usize>, Alternative)>,
    /// The same for each whole site, by its number; inner ones come first.
    wholes: Vec<(Range<usize>, usize)>,
}

impl<'a> Writer<'a> {
    fn of(code: &'a [u8], alternatives: &BTreeSet<&'a Alternative>) -> Writer<'a> {
        let mut sites: BTreeMap<&Site, Vec<&[u8]>> = BTreeMap::new();
        alternatives.iter().for_each(|(site, text)| sites.entry(site).or_default().push(text));
        let mut sites: Vec<_> = sites.into_iter().collect();
        sites.order_by_key(|(site, _)| (site.span.0, Reverse(site.span.1), site.shape));
        let mut writer = Writer { code, sites, next: 0, text: Vec::new(), spans: Vec::new(), wholes: Vec::new() };
        writer.range(0..code.len());
        writer
    }

    fn say(&mut self, text: &str) {
        self.text.extend(text.as_bytes());
    }

    fn range(&mut self, range: Range<usize>) {
        let mut done = range.start;
        while let Some((start, end)) =
            self.sites.get(self.next).map(|site| site.0.span).filter(|span| span.1 <= range.end && span.0 >= done)
        {
            self.text.extend(&self.code[done..start]);
            self.next += 1;
            self.site(self.next - 1);
            done = end;
        }
        self.text.extend(&self.code[done..range.end]);
    }

    fn site(&mut self, number: usize) {
        let (site, alternatives) = self.sites[number].clone();
        let choice = format!("PULISYNTH_{}({number})", if site.at_compile_time { "ANY" } else { "RUN" });
        let (span, newline) = (site.span.0..site.span.1, if site.at_compile_time { " \\\n" } else { "\n" });
        let (start, statement) = (self.text.len(), site.shape == Shape::Statement);
        let letters = if let Shape::Letters(count) = site.shape { Some(count) } else { None };
        self.say(if letters.is_some() { "{" } else { "" });
        for letter in 0..letters.map_or(1, |count| count + 1) {
            self.say(&if statement { format!("{{ if (!{choice}) {{ ") } else { format!("(!{choice} ? (") });
            self.range(span.clone());
            self.say(if statement { " }" } else { ")" });
            for (text, index) in alternatives.iter().zip(1..) {
                self.say(newline);
                let start = self.text.len();
                self.say(&if statement {
                    format!("else if ({choice} == {index}) {{ ")
                } else {
                    format!(": {choice} == {index} ? (")
                });
                self.text.extend(*text);
                self.say(if statement { " }" } else { ")" });
                self.spans.push((start..self.text.len(), (site.clone(), text.to_vec())));
            }
            self.say(newline);
            if statement {
                self.say("else __builtin_unreachable(); }");
            } else {
                self.say(": (");
                self.text.extend(&self.code[span.clone()]);
                self.say("))");
            }
            self.say(&letters.map_or(String::new(), |_| format!("[{letter}], ")));
        }
        self.say(if letters.is_some() { "}" } else { "" });
        self.wholes.push((start..self.text.len(), number));
    }

    /// The alternatives on the lines that the compiler's errors name. One error can hide the next
    /// at its site, so when `impatient`, an error is blamed on all of the innermost site around it.
    ///
    /// An error in a macro's argument may come from what the macro does with a switch, so those are asked for apart.
    fn blamed(&self, printed: &str, written: &Code, impatient: bool, in_arguments: bool) -> BTreeSet<Alternative> {
        let line = |message: &str| message.split_once("submission.cpp:")?.1.split(':').next()?.parse::<usize>().ok();
        let marks = ["error", "required from here", "in expansion of macro", IN_MACRO];
        let messages: Vec<&str> =
            printed.lines().filter(|message| marks.iter().any(|mark| message.contains(mark))).collect();
        // After an error in a declaration, the compiler skips the rest of it and then misses those names.
        let follows = |message: &&str| message.contains("was not declared") || message.contains("<expression error>");
        let (later, first): (Vec<&str>, Vec<&str>) = messages.into_iter().partition(follows);
        let messages = if first.iter().any(|message| message.contains("error")) { first } else { later };
        let is_in_argument = |at: usize| messages.get(at + 1).is_some_and(|next| next.contains(IN_MACRO));
        let own = (0..messages.len()).filter(|&at| is_in_argument(at) == in_arguments);
        let lines = own.filter_map(|at| line(messages[at]));
        let ends: Vec<usize> = (0..self.text.len()).filter(|&at| written.ends_line(at)).collect();
        let (mut blamed, mut around) = (BTreeSet::new(), BTreeSet::new());
        for line in lines.collect::<BTreeSet<usize>>() {
            let is_on = |span: &Range<usize>| {
                (ends.partition_point(|&end| end < span.start)..=ends.partition_point(|&end| end < span.end))
                    .contains(&(line - 1))
            };
            let named: Vec<_> = self.spans.iter().filter(|span| is_on(&span.0)).map(|span| span.1.clone()).collect();
            // An error in the author's own code, as in a template, most likely follows from one of the others.
            let list = if named.is_empty() { &mut around } else { &mut blamed };
            list.extend(named);
            if let Some((site, texts)) =
                self.wholes.iter().find(|whole| impatient && is_on(&whole.0)).map(|whole| &self.sites[whole.1])
            {
                list.extend(texts.iter().map(|text| ((*site).clone(), text.to_vec())));
            }
        }
        if blamed.is_empty() { around } else { blamed }
    }
}

/// One instrumented program.
#[derive(Default)]
struct Build {
    /// `None` if none could be made.
    program: Option<Program>,
    switches: BTreeMap<Alternative, (u16, u16)>,
    /// The alternatives that do not compile.
    rejected: BTreeSet<Alternative>,
    /// What a run with no edit takes.
    time: Duration,
}

impl Build {
    /// Puts as many of `alternatives` behind switches as compile there.
    fn of(submission: &Submission, mut alternatives: BTreeSet<&Alternative>, control: &Control) -> Build {
        let mut made = Build::default();
        for build in 0..MOST_BUILDS {
            if alternatives.is_empty() || alternatives.len() > usize::from(u16::MAX) {
                break;
            }
            let code = loosened(&submission.live(control).code.bytes, &alternatives);
            let writer = Writer::of(&code, &alternatives);
            let written = submission.code.with(writer.text.clone());
            match Program::build(&written, Purpose::Trying, control) {
                Ok(program) => {
                    // With every switch off it must do what the submission does, unless that is to crash.
                    let plain = program.run(Options::within(10 * control.time_limit), control).map(|run| run.recording);
                    if let Ok(plain) = plain
                        && (submission.crash.is_some()
                            || plain.returned && submission.recording.delta(&plain).entries.is_empty())
                    {
                        let numbered = writer.sites.iter().zip(0..).flat_map(|((site, texts), number)| {
                            texts
                                .iter()
                                .zip(1..)
                                .map(move |(text, index)| (((*site).clone(), text.to_vec()), (number, index)))
                        });
                        (made.switches, made.program, made.time) = (numbered.collect(), Some(program), plain.time);
                    }
                    break;
                }
                Err(Failure::Rejected(printed)) => {
                    // The second kind may yet compile by themselves.
                    let [blamed, unswitchable] =
                        [false, true].map(|it| writer.blamed(&printed, &written, build >= 2, it));
                    let count = alternatives.len();
                    // An error elsewhere most likely comes from a constant that is no longer one.
                    let keep = |(site, text): &Alternative| {
                        if blamed.is_empty() && unswitchable.is_empty() {
                            !site.in_constant && !site.at_compile_time
                        } else {
                            [&blamed, &unswitchable].iter().all(|set| !set.contains(&(site.clone(), text.clone())))
                        }
                    };
                    alternatives.retain(|alternative| keep(alternative));
                    made.rejected.extend(blamed);
                    if alternatives.len() == count && build >= 2 {
                        break;
                    }
                }
                Err(_) => break,
            }
        }
        made
    }
}

/// Why an edit gave no table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoTable {
    DidNotBuild,
    Crashed,
    TimedOut,
    /// It made more bad calls of `set_instruction` than were tolerated.
    Violated,
    /// The search was stopped, or this machine failed. That says nothing of the edit.
    Stopped,
}

impl NoTable {
    fn after(failure: Failure, control: &Control) -> NoTable {
        match failure {
            Failure::Rejected(_) => NoTable::DidNotBuild,
            Failure::Stopped => NoTable::Stopped,
            Failure::Ours(cause) => {
                control.warn(&format!("some edits could not be tried: {cause}"));
                NoTable::Stopped
            }
        }
    }
}

/// Runs edits of one submission.
pub struct Schemata<'a> {
    submission: &'a Submission,
    builds: Vec<Build>,
    /// The time that an edit may add. The more views are unset, the more a slip may have cut the program short.
    leeway: Duration,
}

impl<'a> Schemata<'a> {
    /// Puts `edits` behind switches. If they are many and there are two threads, the earlier half and the later get a program
    /// each, which compile side by side.
    pub fn build<'e>(
        submission: &'a Submission,
        edits: impl IntoIterator<Item = &'e SourceEdit>,
        control: &Control,
    ) -> Schemata<'a> {
        let edits: Vec<&SourceEdit> = edits.into_iter().collect();
        submission.live(control);
        let halves: Vec<&[&SourceEdit]> =
            edits.chunks(edits.len().div_ceil(control.threads().min(2)).max(FEW_EDITS)).collect();
        let build = |half: &&[&SourceEdit]| {
            Build::of(submission, half.iter().flat_map(|edit| &edit.alternatives).collect(), control)
        };
        let unset = View::all(submission.table.z_star()).filter(|&view| submission.table.get(view).is_none()).count();
        let leeway = Duration::from_millis(50) + unset as u32 * Duration::from_nanos(400);
        let leeway = if submission.crash.is_some() { control.time_limit } else { leeway };
        Schemata { submission, builds: control.each(&halves, build), leeway }
    }

    /// Whether `edit` is worth running, and if so whether that takes a build of its own.
    pub fn needs_build(&self, edit: &SourceEdit) -> Option<bool> {
        let is_rejected = |alternative| self.builds.iter().any(|build| build.rejected.contains(alternative));
        let switched = self.switches_for(edit).is_some();
        (switched || edit.well_typed || !edit.alternatives.iter().any(is_rejected)).then_some(!switched)
    }

    fn switches_for(&self, edit: &SourceEdit) -> Option<(Vec<(u16, u16)>, &Build)> {
        let sites = || edit.alternatives.iter().map(|alternative| alternative.0.span);
        // An alternative is plain code, so a switch inside it would do nothing.
        let apart = sites().all(|a| sites().filter(|b| a.0 < b.1 && b.0 < a.1).count() <= 1);
        self.builds.iter().filter(|_| apart && !edit.alternatives.is_empty()).find_map(|build| {
            let switches = edit.alternatives.iter().map(|alternative| build.switches.get(alternative).copied());
            Some((switches.collect::<Option<_>>()?, build))
        })
    }

    /// What `edit` does to the table, if it violates the protocol at most `tolerated` times.
    pub fn run(&self, edit: &SourceEdit, tolerated: u32, control: &Control) -> Result<Delta, NoTable> {
        let code = &self.submission.live(control).code;
        let failed = |failure| NoTable::after(failure, control);
        let alone;
        let (switches, program, usual) = match self.switches_for(edit) {
            Some((switches, Build { program: Some(program), time, .. })) => (switches, program, *time),
            _ => {
                let edited = code.with(spliced(&code.bytes, 0, &edit.splices).ok_or(NoTable::DidNotBuild)?);
                alone = Program::build(&edited, Purpose::Trying, control).map_err(failed)?;
                (Vec::new(), &alone, 2 * self.submission.recording.time)
            }
        };
        let time = 3 * usual + self.leeway;
        let options = Options { idle: 4 * time, tolerated, switches: &switches, ..Options::within(time) };
        let run = program.run(options, control).map_err(failed)?;
        match run.ending {
            Ending::Finished => Ok(self.submission.recording.delta(&run.recording)),
            Ending::Violated => Err(NoTable::Violated),
            Ending::TimedOut | Ending::Stalled => Err(NoTable::TimedOut),
            Ending::Crashed(_) => Err(NoTable::Crashed),
        }
    }
}

/// `code` with `const` for the `constexpr` of each variable that has a site in its value.
fn loosened(code: &[u8], alternatives: &BTreeSet<&Alternative>) -> Vec<u8> {
    let mut code = code.to_vec();
    for (site, _) in alternatives.iter().filter(|alternative| alternative.0.in_constant) {
        let start = code[..site.span.0].iter().rposition(|&byte| byte == b';').unwrap_or(0);
        if let Some(at) = code[start..site.span.0].windows(9).rposition(|word| word == b"constexpr") {
            code[start + at..start + at + 9].copy_from_slice(b"const    ");
        }
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::edits::{Editor, slips};
    use crate::source::syntax::Syntax;

    #[test]
    fn an_ill_typed_edit_in_a_macros_argument_leaves_the_others_behind_switches() {
        let submission = Submission::of_text(
            "#include \"robot.h\"\n#include <utility>\n#define UP(d) (2 + (d))\n#define SAME(d) (d)\n\
             std::pair<int, char> answer(int c) { return {c, 'T'}; }\n\
             void program_pulibot() {\n    int z = 7;\n    z = SAME(UP(z));\n    \
             set_instruction({0, -2, 0, 0, -2}, answer(z).first, 'T');\n}\n",
        );
        let (control, syntax) = (Control::default(), Syntax::of(&submission.code.bytes));
        let edits = slips(&Editor::of(&submission, &syntax, &[], &control));
        let has = |text: &[u8]| edits.iter().find(|edit| edit.splices.len() == 1 && edit.splices[0].1 == text).unwrap();
        let schemata = Schemata::build(&submission, [has(b"answer"), has(b"8")].into_iter().chain(&edits), &control);
        assert_eq!(schemata.needs_build(has(b"8")), Some(false));
    }
}
