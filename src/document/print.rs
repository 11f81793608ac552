//! Writing a document. C++ is compiled and run again first, and must give the same table.

use super::read::{Document, Source};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::{Format, tbl, write_file};
use crate::model::View;
use crate::rules::{Change, MOST_RULES};
use crate::source::{Code, Submission, rerouted, write};
use std::path::Path;
use std::time::Duration;

/// The strictest limits that judges set on a submission.
const JUDGE_BYTES: usize = 65_536;
const JUDGE_TIME: Duration = Duration::from_secs(1);

/// With more rules than this in its change, a source may be better written anew.
const FEW_RULES: usize = 12;

type Warning = Option<&'static str>;

impl Document {
    /// The text of the document in `format`, and a warning if that form is a poor fit.
    ///
    /// A submission that is not in UTF-8 is only kept whole by [`Document::bytes`].
    pub fn print(&self, format: Format, control: &Control) -> Result<(String, Warning)> {
        let (bytes, warnings) = self.bytes(format, control)?;
        Ok((encoding_rs::UTF_8.decode(&bytes).0.into_owned(), warnings.first().copied()))
    }

    /// The file that states the document in `format`, and warnings about it.
    pub fn bytes(&self, format: Format, control: &Control) -> Result<(Vec<u8>, Vec<&'static str>)> {
        let (text, warning) = match (format, &self.source) {
            (Format::Tbl, Source::Entries) => (tbl::print(&self.table, &self.holes), None),
            (Format::Rules, Source::Rules(file)) => (file.text(), None),
            _ if self.holes() > 0 => {
                return Err(Error::Usage(
                    "the table has holes, which only its own format can hold; `fill` them first".into(),
                ));
            }
            (Format::Tbl, _) => (tbl::print(&self.table, &self.holes), None),
            (Format::Rules, _) => {
                let list = self.rules(control);
                let long = "no short rules were found for this table, so most rules state one entry each";
                (list.to_string(), (list.rules.len() > MOST_RULES).then_some(long))
            }
            (Format::Cpp, _) => return self.cpp(control),
        };
        Ok((text.into_bytes(), warning.into_iter().collect()))
    }

    /// Writes the document in the format that `path` names. Returns the warning of [`Document::print`].
    pub fn save(&self, path: impl AsRef<Path>, control: &Control) -> Result<Warning> {
        let (bytes, warnings) = self.bytes(Format::of(path.as_ref())?, control)?;
        write_file(path.as_ref(), &bytes).map(|()| warnings.first().copied())
    }

    fn cpp(&self, control: &Control) -> Result<(Vec<u8>, Vec<&'static str>)> {
        let mut warnings = Vec::new();
        let accepted = self.submission().filter(|read| read.recording.violations == 0);
        let written = match accepted.filter(|read| read.table == self.table) {
            Some(read) => read.clone(),
            None => self.written(&mut warnings, control)?,
        };
        let file = written.code.file();
        warnings.extend((file.len() > JUDGE_BYTES).then_some("the C++ is over 65,536 bytes, which some judges refuse"));
        warnings.extend(
            (written.recording.time > JUDGE_TIME)
                .then_some("the C++ ran for over 1 s here, which is the contest's limit"),
        );
        Ok((file, warnings))
    }

    /// The shorter of two programs for the table: the author's, with its calls sent through the rules
    /// of the change, or one from the table's own rules.
    fn written(&self, warnings: &mut Vec<&'static str>, control: &Control) -> Result<Submission> {
        let kept = self.rerouted(control);
        let is_short = kept.as_ref().is_some_and(|kept| kept.1 <= FEW_RULES);
        let anew = (!is_short).then(|| self.afresh(control));
        if let Some((code, rules)) = kept
            && anew.as_ref().is_none_or(|anew| code.bytes.len() <= anew.0.len())
            && let Ok(written) = self.confirmed(code, control)
        {
            warnings.extend((rules > MOST_RULES).then_some("the change has no short rules, so the C++ lists entries"));
            return Ok(written);
        }
        let (text, warning) = anew.unwrap_or_else(|| self.afresh(control));
        warnings.extend(
            self.submission().map(|_| "no short change to the source gives this table, so the C++ is written anew"),
        );
        warnings.extend(warning);
        self.confirmed(Code::new("the C++ that pulisynth wrote", Path::new("-"), text.as_bytes()), control)
    }

    /// The author's source with its calls sent through the rules of the change, and how many those are.
    /// `None` if little of the source would still count.
    fn rerouted(&self, control: &Control) -> Option<(Code, usize)> {
        let (read, top) = (self.submission().filter(|read| read.crash.is_none())?, self.table.z_star());
        let answered = || View::occurring(top).filter(|&view| read.table.get(view).is_some());
        if top < read.table.z_star()
            && 2 * answered().filter(|&view| read.table.get(view) == self.table.get(view)).count() < answered().count()
        {
            return None;
        }
        // A view that is set twice counts as unset, though one of its calls is passed on. So no rule may ask for that.
        let asks_was = read.recording.violations == 0;
        let views = View::occurring(top);
        let change = Change::between(&read.table, &self.table, views, self.palette(), asks_was, MOST_RULES, control);
        Some((rerouted(read, &change, &self.table)?, change.patches.len()))
    }

    fn afresh(&self, control: &Control) -> (String, Warning) {
        let list = self.rules(control);
        if list.rules.len() <= MOST_RULES {
            return (write::from_rules(&list), None);
        }
        (write::packed(&self.table), Some("no short rules were found for this table, so the C++ holds it packed"))
    }

    /// `code`, compiled and run whatever the time, if it sets this table.
    fn confirmed(&self, code: Code, control: &Control) -> Result<Submission> {
        let time_limit = control.time_limit.max(10 * JUDGE_TIME);
        let written = Submission::of(
            code,
            &Control { deadline: None, cancel: Default::default(), time_limit, ..control.clone() },
        )?;
        let top = self.table.z_star();
        let same =
            View::occurring(top).all(|view| self.table.get(view).is_none_or(|it| written.table.get(view) == Some(it)));
        if same && written.table.z_star() <= top && written.recording.violations == 0 {
            Ok(written)
        } else {
            Err(Error::file(
                &written.code.name,
                "it does not give the table when it is compiled and run; save the table as .tbl",
            ))
        }
    }
}
