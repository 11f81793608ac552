//! A gain as a checkpoint holds it: the table, and the rules or the C++ that it came with.

use crate::control::Control;
use crate::document::Document;
use crate::error::Result;
use crate::format::tbl;
use crate::rules::RuleFile;
use crate::source::Submission;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Kept {
    table: String,
    /// The bytes of the C++, which may need a patch to state the table.
    #[serde(default)]
    code: Option<Vec<u8>>,
    #[serde(default)]
    rules: Option<String>,
}

impl Kept {
    pub fn of(document: &Document) -> Kept {
        Kept {
            table: tbl::print(document.table(), &Default::default()),
            code: document.submission().map(|read| read.code.bytes.clone()),
            rules: document.rule_file().map(RuleFile::text),
        }
    }

    /// The document again. `input` is the one that the job was given.
    pub fn document(self, input: &Document, control: &Control) -> Result<Document> {
        let table = tbl::parse("the checkpoint's table", &self.table)?.0;
        if let Some(rules) = self.rules {
            return RuleFile::parse("the checkpoint's rules", &rules).map(Document::of_file);
        }
        Ok(match input.submission().zip(self.code) {
            Some((read, code)) if code == read.code.bytes => input.revised(table, control),
            Some((read, code)) => {
                Document::of_submission(Submission::of(read.code.with(code), control)?).revised(table, control)
            }
            None if table == *input.table() => input.clone(),
            None => table.into(),
        })
    }
}
