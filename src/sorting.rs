//! Stable sorting that is compiled once.
//!
//! The standard library's sort is compiled afresh for each closure, some 15 kB a time, which made up an
//! eighth of the build. Here one copy sorts places, and the items are then moved into them.

use std::cmp::Ordering;

pub trait Sort<T> {
    /// As `sort_by`.
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// As `sort_by_cached_key`.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let places = sorted_places(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        permute(places, &mut |a, b| self.swap(a, b));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let places = sorted_places(self.len(), &mut |a, b| keys[a].cmp(&keys[b]));
        permute(places, &mut |a, b| self.swap(a, b));
    }
}

#[inline(never)]
fn sorted_places(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|&a, &b| compare(a, b));
    places
}

/// Brings the item at `sources[place]` to each `place`, one cycle of the permutation at a time.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..sources.len() {
        let mut place = first;
        while sources[place] != first {
            let source = std::mem::replace(&mut sources[place], place);
            swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn it_sorts_as_the_standard_library_does_ties_included(items: Vec<(bool, u8)>) {
            let [mut standard, mut by_key, mut by] = [(); 3].map(|()| items.clone());
            standard.sort_by_key(|item| item.1 / 16);
            by_key.order_by_key(|item| item.1 / 16);
            by.order_by(|a, b| (a.1 / 16).cmp(&(b.1 / 16)));
            prop_assert!(by_key == standard && by == standard);
        }
    }
}
