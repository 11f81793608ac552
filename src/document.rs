//! A table together with the form in which its author wrote it.

use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::tbl::{self, Holes};
use crate::format::{check_writable, extension, name, read_text, write_file};
use crate::model::{Table, View};
use crate::rules::{self, Change, MOST_RULES, Palette, RuleFile, RuleList, first_match};
use crate::source::{build, write};
use std::path::Path;

/// A way to write a table down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One entry a line.
    Tbl,
    /// The rule language.
    Rules,
    /// A contest submission.
    Cpp,
}

impl Format {
    /// The format that the extension of `path` names; `-` and devices are `.tbl`.
    pub fn of(path: &Path) -> Result<Format> {
        match extension(path).as_str() {
            "tbl" => Ok(Format::Tbl),
            "rules" => Ok(Format::Rules),
            "cpp" | "cc" | "cxx" => Ok(Format::Cpp),
            "" if path == Path::new("-") || path.starts_with("/dev") => Ok(Format::Tbl),
            _ => Err(Error::file(
                name(path),
                "a table's file ends in .tbl, .rules or .cpp, perhaps with .gz; the built-in ones are bfs, rotor and prune",
            )),
        }
    }

    /// Fails now if a table could not be saved at `path`.
    pub fn check_output(path: &Path) -> Result<Format> {
        check_writable(path).and_then(|()| Format::of(path))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Source {
    #[default]
    Entries,
    Rules(RuleFile),
    /// A submission's text, and the table that this text sets.
    Cpp(String, Table),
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
    /// A `.cpp` file is compiled and **run**, with the rights of this process.
    pub fn load(path: impl AsRef<Path>, control: &Control) -> Result<Document> {
        let path = path.as_ref();
        if let Some(file) = path.to_str().and_then(rules::built_in) {
            return Ok(Document::of_file(file));
        }
        let format = Format::of(path)?;
        Document::read(&name(path), path, read_text(path)?, format, control)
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
        Document::read(name, Path::new("-"), text.into(), format, control)
    }

    fn read(name: &str, path: &Path, text: String, format: Format, control: &Control) -> Result<Document> {
        Ok(match format {
            Format::Tbl => {
                tbl::parse(name, &text).map(|(table, holes)| Document { table, holes, source: Source::Entries })?
            }
            Format::Rules => Document::of_file(RuleFile::parse(name, &text)?),
            Format::Cpp => build::read(name, path, &text, control).map(|table| Document {
                table: table.clone(),
                holes: Holes::new(),
                source: Source::Cpp(text, table),
            })?,
        })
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

    pub(crate) fn rule_file(&self) -> Option<&RuleFile> {
        if let Source::Rules(file) = &self.source { Some(file) } else { None }
    }

    /// The author's names, or else the arrows that the table seems to use.
    pub(crate) fn palette(&self) -> Palette {
        self.rule_file().map_or_else(|| rules::palette_of(&self.table), |file| file.palette.clone())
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
            Source::Cpp(_, set) if set.entries().any(|(view, it)| view.own() < 0 && it.colour > table.z_star()) => {
                table.into()
            }
            source => Document { table, holes: Holes::new(), source: source.clone() },
        }
    }

    /// The text of the document in `format`, and a warning if that form is a poor fit.
    pub fn print(&self, format: Format, control: &Control) -> Result<(String, Option<&'static str>)> {
        let holes_fit =
            matches!((format, &self.source), (Format::Tbl, Source::Entries) | (Format::Rules, Source::Rules(_)));
        if self.holes() > 0 && !holes_fit {
            return Err(Error::Usage(
                "the table has holes, which only its own format can hold; `fill` them first".into(),
            ));
        }
        Ok(match (format, &self.source) {
            (Format::Tbl, _) => (tbl::print(&self.table, &self.holes), None),
            (Format::Rules, Source::Rules(file)) => (file.text(), None),
            (Format::Cpp, Source::Cpp(text, set)) if *set == self.table => (text.clone(), None),
            (Format::Cpp, Source::Cpp(text, set)) => {
                let top = set.z_star().max(self.table.z_star());
                let change =
                    Change::between(set, &self.table, View::occurring(top), self.palette(), true, MOST_RULES, control);
                (
                    write::patched(text, &change, top),
                    (change.patches.len() > MOST_RULES)
                        .then_some("the change has no short rules, so the patch lists entries"),
                )
            }
            _ => {
                let list = self.rules(control);
                let long = list.rules.len() > MOST_RULES;
                match format {
                    Format::Cpp if long => (
                        write::packed(&self.table),
                        Some("no short rules were found for this table, so the C++ holds it packed"),
                    ),
                    Format::Cpp => (write::from_rules(&list), None),
                    _ => (
                        list.to_string(),
                        long.then_some("no short rules were found for this table, so most rules state one entry each"),
                    ),
                }
            }
        })
    }

    /// Writes the document in the format that `path` names. Returns the warning of [`Document::print`].
    pub fn save(&self, path: impl AsRef<Path>, control: &Control) -> Result<Option<&'static str>> {
        let (text, warning) = self.print(Format::of(path.as_ref())?, control)?;
        write_file(path.as_ref(), text.as_bytes()).map(|()| warning)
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
