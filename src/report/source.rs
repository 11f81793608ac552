//! The user's own lines: edits to them, as a compiler suggests one, and those under suspicion.

use super::runs::Locator;
use super::text::Report;
use crate::document::Document;
use crate::engine::{LineEdit, Suspect};
use crate::source::Code;
use annotate_snippets::{Level, Patch, Renderer, Snippet};

/// `edits` to `code` as a diff with line numbers.
fn suggestion(code: &Code, edits: &[LineEdit]) -> String {
    let plain = |text: &str| {
        text.replace("\r\n", "\n")
            .replace('\r', "\n")
            .replace(|c: char| c.is_control() && !"\n\t".contains(c), "\u{fffd}")
    };
    let texts: Vec<[String; 2]> = edits.iter().map(|edit| [plain(&edit.old), plain(&edit.new)]).collect();
    let snippets = edits.iter().zip(&texts).map(|(edit, [old, new])| {
        let patch = Patch::new(0..old.len(), new.as_str());
        Snippet::source(old.as_str()).path(code.name.as_str()).line_start(edit.line).patch(patch)
    });
    Renderer::plain().render(&[Level::HELP.secondary_title("the repair").elements(snippets)])
}

impl Report {
    pub(super) fn edits(&mut self, input: &Document, edits: &[LineEdit]) {
        if let Some(submission) = input.submission() {
            self.say(suggestion(&submission.code, edits));
            self.set("edits", edits);
            self.set("rules", edits.len());
        }
    }

    pub(super) fn suspects(&mut self, document: &Document, suspects: &[Suspect]) {
        if suspects.is_empty() {
            return;
        }
        self.say("\nThe suspect lines, the likeliest first:");
        let locator = Locator::new(document);
        for suspect in suspects.iter().take(5) {
            self.say(format!("  {:.2}  {}", suspect.score, locator.quote(suspect.line)));
        }
        self.set("suspects", suspects);
    }
}
