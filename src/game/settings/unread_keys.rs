//! Keys that are set where they do nothing.

use super::Settings;
use crate::{
    ai::settings::{
        Fault,
        unread_keys::{Readers, of_kinds, unread, unslowed},
    },
    game::rules::{Action, Weapon},
};

const OF_WEAPONS: Readers<Action> = {
    use Action::*;
    &[
        (&["speed"], &[Shot, Orbit]),
        (&["count", "count_per_rank"], &[Shot, Orbit, Chain, Charm]),
        (&["pierce", "pierce_per_rank", "spread"], &[Shot]),
        (&["knockback", "stun", "sleep", "slow", "slow_for"], &[Shot, Orbit, Pulse, Chain]),
    ]
};

/// A key counts as set if it has neither its default nor the value that the built-in entry has.
pub(super) fn warnings(settings: &Settings, built_in: &Settings) -> Vec<Fault> {
    let mut faults = of_kinds(&settings.kinds, &built_in.kinds);
    for (name, weapon) in &settings.weapons {
        let unread = unread(weapon, &weapon.action, OF_WEAPONS, built_in.weapons.get(name).into_iter());
        let unslowed = unslowed(weapon.slow, weapon.slow_for != Weapon::default().slow_for);
        faults.extend(unread.into_iter().chain(unslowed).map(|fault| fault.under(name).under("weapons")));
    }
    faults
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::settings::SettingsFile;

    fn warned(text: &str) -> Vec<String> {
        let settings = SettingsFile::parse(text, None).unwrap().settings;
        warnings(&settings, &Settings::default()).iter().map(Fault::to_string).collect()
    }

    #[test]
    fn each_key_that_does_nothing_is_named_and_no_other() {
        let text = "kinds.a = { cover = true, becomes.health_below = 0.3, abilities.b = { action = 'heal', stun = 1, radius = 9 } }\n\
                    weapons.w = { action = 'pulse', pierce = 2, stun = 1, slow_for = 3 }";
        let keys: Vec<_> = warned(text).iter().map(|warning| warning.split('`').nth(1).unwrap().to_owned()).collect();
        assert_eq!(
            keys,
            ["kinds.a.cover", "kinds.a.becomes", "kinds.a.abilities.b.stun", "weapons.w.pierce", "weapons.w.slow_for"]
        );
        assert_eq!(warned("kinds.a.like = 'warden'\nkinds.a.abilities.slam.action = 'charge'"), [""; 0]);
    }
}
