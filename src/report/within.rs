//! The difference between two tables, as far as it shows on some mazes.

use super::text::{Report, count};
use crate::control::Control;
use crate::document::Document;
use crate::engine::Status;
use crate::error::Result;
use crate::jobs::views_read;
use crate::rules::Change;
use crate::verify::Scope;

impl Report {
    /// What turns `old` into `new`, on the views that either was seen to read on the mazes of `scope`.
    pub fn of_diff_within(old: &Document, new: &Document, scope: &Scope, control: &Control) -> Result<Report> {
        let mut views = views_read(old.table(), scope, control)?;
        views.extend(views_read(new.table(), scope, control)?);
        let mut seen = old.table().clone();
        let mut changed = 0;
        for &view in views.iter().filter(|&&view| old.table().get(view) != new.table().get(view)) {
            seen.set(view, new.table().get(view));
            changed += 1;
        }
        let mut report = Report::new(Status::Ok, "");
        let read = format!("the {} that a search saw them read in {}", count(views.len(), "view"), scope.name());
        if changed == 0 {
            report.say(format!("The tables agree on {read}."));
            report.set("rules", 0);
        } else {
            report.say(format!(
                "The tables differ in {changed} of {read}. From the first to the second, the first match winning:"
            ));
            let change = Change::between(old.table(), &seen, views.into_iter(), old.palette(), true, 40, control);
            report.patches(&change.into(), old.table(), &seen, scope.task);
        }
        if old.table().z_star() != new.table().z_star() {
            report.say(format!("Z* goes from {} to {}.", old.table().z_star(), new.table().z_star()));
        }
        report.set("class", scope.class);
        report.set("changed", changed);
        report.set("z_star", new.table().z_star());
        Ok(report)
    }
}
