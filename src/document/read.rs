//! Reading a document, and changing it as little as it takes.

use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::tbl::{self, Holes};
use crate::format::words::skipped;
use crate::format::{Format, name, read_bytes, read_text};
use crate::model::{Table, View};
use crate::rules::{self, Change, MOST_RULES, Palette, RuleFile, RuleList, first_match};
use crate::source::{Code, Lines, Submission, colour_names};
use std::path::Path;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug, Default)]
pub(crate) enum Source {
    #[default]
    Entries,
    Rules(RuleFile),
    /// A submission, and once they are asked for, the lines behind its entries.
    Cpp(Arc<Submission>, Arc<OnceLock<Lines>>),
}

/// A table as it was read or found, with its holes, and with the rules or C++ that stated it.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub(crate) table: Table,
    pub(crate) holes: Holes,
    pub(crate) source: Source,
}

impl From<Table> for Document {
    fn from(table: Table) -> Document {
        Document { table, ..Document::default() }
    }
}

impl Document {
    /// Reads a file, standard input for `-`, or the built-in `bfs`, `rotor` or `prune`.
    ///
    /// A `.cpp` file is compiled and **run**, confined unless [`Control::unconfined`] is set.
    pub fn load(path: impl AsRef<Path>, control: &Control) -> Result<Document> {
        Document::load_to_mend(path, control)?.unless_refused(control)
    }

    /// Reads as [`Document::load`] does, but takes a submission that crashes, sets a view twice or gives a bad
    /// colour or action, since [`repair`](crate::repair) can mend that. Such a view counts as undefined.
    pub fn load_to_mend(path: impl AsRef<Path>, control: &Control) -> Result<Document> {
        let path = path.as_ref();
        if let Some(file) = path.to_str().and_then(rules::built_in) {
            return Ok(Document::of_file(file));
        }
        match Format::of(path)? {
            Format::Cpp => Document::of_code(Code::new(&name(path), path, &read_bytes(path)?), control),
            format => Document::parse(&name(path), &read_text(path)?, format, control),
        }
    }

    /// Reads as [`Document::load`] does, and warns of holes, which a run can only take as undefined.
    pub fn load_to_run(path: impl AsRef<Path>, control: &Control) -> Result<Document> {
        let document = Document::load(&path, control)?;
        if document.holes() > 0 {
            let name = path.as_ref().display();
            control.warn(&format!("{name} has holes, which count as undefined here; `pulisynth fill` chooses them"));
        }
        Ok(document)
    }

    fn unless_refused(self, control: &Control) -> Result<Document> {
        self.violation(control).map_or(Ok(self), Err)
    }

    /// Warns if a submission only works by luck: it has undefined behaviour that did no harm in
    /// this build. That takes a build with sanitizers, and a slow run.
    pub fn warn_of_undefined_behaviour(&self, control: &Control) {
        if let Some(finding) = self.submission().and_then(|submission| submission.undefined_behaviour(control)) {
            control.warn(&finding.to_string());
        }
    }

    /// The crash of a submission, or its first call that the contest's grader would refuse.
    pub fn violation(&self, control: &Control) -> Option<Error> {
        self.submission()?.violation(control)
    }

    /// Reads a table from `text`, which errors call `name`. C++ is compiled and **run**.
    ///
    /// ```
    /// use pulisynth::{Control, Document, Format, View};
    ///
    /// let control = Control::default();
    /// let rules = Document::parse("mine", "first SE is 0 -> 1, go it\nany -> 1, stop", Format::Rules, &control)?;
    /// let entries = Document::parse("mine", "0 -2 0 0 -2 1 S", Format::Tbl, &control)?;
    /// let start = View([0, -2, 0, 0, -2]);
    /// assert_eq!(rules.table().get(start), entries.table().get(start));
    /// # Ok::<(), pulisynth::Error>(())
    /// ```
    pub fn parse(name: &str, text: &str, format: Format, control: &Control) -> Result<Document> {
        match format {
            Format::Tbl => {
                let (table, holes) = tbl::parse(name, text)?;
                skipped(name, &tbl::titles(text)).inspect(|warning| control.warn(warning));
                Ok(Document { table, holes, source: Source::Entries })
            }
            Format::Rules => {
                let file = RuleFile::parse(name, text)?;
                skipped(name, &file.titles()).inspect(|warning| control.warn(warning));
                if let Some(index) = text.lines().position(|line| line.contains('\u{fffd}')) {
                    control.warn(&format!(
                        "{name}:{}: this is not UTF-8, and a copy of the rules will show \u{fffd} there",
                        index + 1
                    ));
                }
                Ok(Document::of_file(file))
            }
            Format::Cpp => {
                Document::of_code(Code::new(name, Path::new("-"), text.as_bytes()), control)?.unless_refused(control)
            }
        }
    }

    fn of_code(code: Code, control: &Control) -> Result<Document> {
        let submission = Submission::of(code, control)?;
        submission.warnings(control).iter().for_each(|warning| control.warn(warning));
        Ok(Document::of_submission(submission))
    }

    /// Whether this is a submission whose table differs between runs. Nothing is proved of such a
    /// program by a proof of the table that one run gave.
    pub fn varies(&self) -> bool {
        self.submission().is_some_and(|submission| submission.varies)
    }

    pub(crate) fn of_submission(submission: Submission) -> Document {
        Document {
            table: submission.table.clone(),
            holes: Holes::new(),
            source: Source::Cpp(Arc::new(submission), Arc::default()),
        }
    }

    /// The submission that this was read from. The table may have been changed since.
    pub(crate) fn submission(&self) -> Option<&Submission> {
        if let Source::Cpp(submission, _) = &self.source { Some(submission) } else { None }
    }

    /// Finds the line behind each entry of a submission, so that reports name it. That takes a
    /// second build and a run for each statement.
    pub fn locate(&self, control: &Control) {
        if let Source::Cpp(submission, lines) = &self.source {
            lines.get_or_init(|| Lines::of(submission, control));
        }
    }

    pub(crate) fn of_file(file: RuleFile) -> Document {
        Document { table: file.list().table(), holes: Holes::new(), source: Source::Rules(file) }
    }

    pub(crate) fn of_rules(list: &RuleList) -> Document {
        Document::of_file(RuleFile::of("rules", list))
    }

    /// The entries. A hole counts as undefined.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// How many holes there are.
    pub fn holes(&self) -> usize {
        self.holes.len() + self.rule_file().map_or(0, |file| file.holes)
    }

    /// The lines of the C++ or the rules. A list of entries has none.
    pub(crate) fn lines(&self) -> Vec<String> {
        match &self.source {
            Source::Cpp(submission, _) => submission.code.lines(),
            Source::Rules(file) => file.lines.clone(),
            Source::Entries => Vec::new(),
        }
    }

    pub(crate) fn rule_file(&self) -> Option<&RuleFile> {
        if let Source::Rules(file) = &self.source { Some(file) } else { None }
    }

    /// The author's names, and unless there are rules, the arrows that the table seems to use.
    pub(crate) fn palette(&self) -> Palette {
        if let Some(file) = self.rule_file() {
            return file.palette.clone();
        }
        let mut palette = rules::palette_of(&self.table);
        for (name, colour) in self.submission().map_or(Vec::new(), |read| colour_names(&read.code, self.table.z_star()))
        {
            // A name that the rule language cannot take is left out.
            let mut named = palette.clone();
            if named.declare(&format!("colour {name} = {colour}")).is_ok() {
                match palette.families.iter_mut().find(|family| family.1.iter().min() == Some(&colour)) {
                    Some(family) => family.0 = name,
                    None => palette = named,
                }
            }
        }
        palette
    }

    pub(crate) fn rules(&self, control: &Control) -> RuleList {
        self.rule_file().map_or_else(|| rules::recover(&self.table, control), RuleFile::list)
    }

    /// The highest colour that an entry or a hole mentions, in a view or to paint.
    pub(crate) fn mentioned(&self) -> u8 {
        let entries = self.table.entries().map(|(view, it)| (view, it.colour));
        let all = entries.chain(self.holes.iter().map(|(&view, partial)| (view, partial.colour.unwrap_or(0))));
        self.rule_file().map_or_else(
            || all.map(|(view, colour)| colour.max(view.highest().max(0) as u8)).max().unwrap_or(0),
            RuleFile::mentioned,
        )
    }

    /// This document, changed as little as it takes to state `table`.
    pub(crate) fn revised(&self, table: Table, control: &Control) -> Document {
        match &self.source {
            Source::Rules(file) if !table.agrees_with(&self.table) => {
                // A rule that still names a colour which `table` has given up would raise Z* again.
                let patched = Document::of_file(with_patch(file, &table, control));
                if patched.table.z_star() > table.z_star() { table.into() } else { patched }
            }
            source => Document { table, holes: Holes::new(), source: source.clone() },
        }
    }
}

/// `file` with new rules that make it state `table`, placed as late as they can be.
fn with_patch(file: &RuleFile, table: &Table, control: &Control) -> RuleFile {
    let (list, top) = (file.list(), table.z_star());
    let old = Table::from_fn(top, |view| list.answer(view));
    let fired = |view| first_match(&list.rules, view, &list.palette).map_or(list.rules.len(), |found| found.0);
    let views = || View::occurring(top);
    let place = views().filter(|&view| old.get(view) != table.get(view)).map(fired).min().unwrap_or(0);
    let change = Change::between(
        &old,
        table,
        views().filter(|&view| fired(view) >= place),
        list.palette.clone(),
        false,
        MOST_RULES,
        control,
    );
    let mut rules: Vec<_> = list.rules.iter().cloned().enumerate().map(|(index, rule)| (Some(index), rule)).collect();
    rules.splice(place..place, change.patches.into_iter().map(|patch| (None, patch.rule)));
    file.revised(&rules)
}
