//! The user's own lines: edits to them, as a compiler suggests one, and those under suspicion.

use super::runs::Locator;
use super::text::Report;
use crate::document::Document;
use crate::engine::{LineEdit, Suspect};
use crate::error::Error;
use crate::format::{is_stream, read_text};
use crate::source::Code;
use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};
use std::path::Path;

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

/// The line that `error` is about, underlined, if its file can be read again.
pub fn excerpt(error: &Error) -> Option<String> {
    let Error::Line { file, line, cause } = error else { return None };
    // A compiler's message has its own.
    let path = Some(Path::new(file)).filter(|path| !is_stream(path) && !cause.contains('\n'))?;
    let text = read_text(path).ok()?;
    let text: String = text.lines().nth(line.checked_sub(1)?)?.trim_end().chars().take(200).collect();
    let quoted = cause.split('`').skip(1).step_by(2).find(|word| !word.is_empty() && text.matches(word).count() == 1);
    let span = quoted.and_then(|word| text.find(word).map(|at| at..at + word.len())).unwrap_or(0..text.len());
    let snippet = Snippet::source(text.as_str()).line_start(*line).annotation(AnnotationKind::Primary.span(span));
    (!text.is_empty()).then(|| Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]) + "\n")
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
