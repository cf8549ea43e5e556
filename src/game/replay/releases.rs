//! The revisions of the rules that have been released. Each release adds its line.

pub(super) struct Release {
    pub(super) rules: u32,
    pub(super) commit: &'static str,
    /// The CRC-32 of its `tests/samples/pinned.replay`.
    #[cfg_attr(not(test), expect(dead_code))]
    pin: u32,
}

pub(super) const RELEASES: [Release; 3] = [
    Release { rules: 1, commit: "2234c5e", pin: 0x50508339 },
    Release { rules: 2, commit: "8d08717", pin: 0x80f6bb9f },
    Release { rules: 3, commit: "c947d37", pin: 0x68aa0205 },
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::replay::format::RULES_REVISION;

    const PINNED: &[u8] = include_bytes!("../../../tests/samples/pinned.replay");

    fn may_pin(replay: &[u8], rules: u32, releases: &[Release]) -> bool {
        releases.iter().all(|old| rules > old.rules || (rules == old.rules && crc32fast::hash(replay) == old.pin))
    }

    #[test]
    fn the_pinned_replay_was_not_recorded_again_under_a_released_revision() {
        assert!(may_pin(PINNED, RULES_REVISION, &RELEASES), "these rules are released: raise RULES_REVISION first");
    }

    #[test]
    fn a_released_revision_takes_only_its_own_pin() {
        let released = [Release { rules: 4, commit: "", pin: crc32fast::hash(b"old") }];
        let pins = [(b"old", 4), (b"new", 4), (b"new", 5), (b"new", 3)];
        assert_eq!(pins.map(|(pin, rules)| may_pin(pin, rules, &released)), [true, false, true, false]);
    }
}
