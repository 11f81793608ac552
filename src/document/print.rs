//! Writing a document. C++ is compiled and run again first, and must give the same table.

use super::read::{Document, Source};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::format::{Format, tbl, write_file};
use crate::model::View;
use crate::rules::{Change, MOST_RULES};
use crate::source::{Code, Submission, patched, write};
use std::path::Path;
use std::time::Duration;

/// The strictest limits that judges set on a submission.
const JUDGE_BYTES: usize = 65_536;
const JUDGE_TIME: Duration = Duration::from_secs(1);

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
        let lawful = self.submission().filter(|read| read.recording.violations == 0);
        let written = match lawful.filter(|read| read.table == self.table) {
            Some(read) => read.clone(),
            None => match self.patch(control).map(|(code, warning)| (self.confirmed(code, control), warning)) {
                Some((Ok(written), warning)) => {
                    warnings.extend(warning);
                    written
                }
                unpatched => {
                    warnings.extend(
                        unpatched.map(|_| "a patch to this source did not give the table, so the C++ is written anew"),
                    );
                    let (text, warning) = self.afresh(control);
                    warnings.extend(warning);
                    self.confirmed(Code::new("the C++ that pulisynth wrote", Path::new("-"), text.as_bytes()), control)?
                }
            },
        };
        let file = written.code.file();
        warnings.extend((file.len() > JUDGE_BYTES).then_some("the C++ is over 65,536 bytes, which some judges refuse"));
        warnings.extend(
            (written.recording.time > JUDGE_TIME)
                .then_some("the C++ ran for over 1 s here, which is the contest's limit"),
        );
        Ok((file, warnings))
    }

    /// The author's source with a patch that makes it set the table.
    fn patch(&self, control: &Control) -> Option<(Code, Warning)> {
        let read = self.submission()?;
        let top = read.table.z_star().max(self.table.z_star());
        // The patch keeps the last of two calls for one view, so such a view is always restated.
        let asks_was = read.recording.violations == 0;
        let change = Change::between(
            &read.table,
            &self.table,
            View::occurring(top),
            self.palette(),
            asks_was,
            MOST_RULES,
            control,
        );
        let long = "the change has no short rules, so the patch lists entries";
        Some((patched(&read.code, &change, top), (change.patches.len() > MOST_RULES).then_some(long)))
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
