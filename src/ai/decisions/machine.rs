//! The state machine: every transition that an enemy can make is in [`next`].

use super::{EnemyState, Reason};

/// What an enemy can tell about its situation.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Facts {
    /// How the enemy has just learnt where a target is, if it has.
    pub(super) clue: Option<Reason>,
    /// What has just alarmed it, without telling it of a target.
    pub(super) alarm: Option<Reason>,
    /// What has just made it suspicious.
    pub(super) hint: Option<Reason>,
    /// It has stared long enough at something that is worth walking over to, and it can and dares.
    pub(super) curious: bool,
    /// It has a place to go back to.
    pub(super) has_post: bool,
    /// The clue is about a different target.
    pub(super) new_target: bool,
    pub(super) in_reach: bool,
    /// Its kind takes turns, and it has none.
    pub(super) waits: bool,
    /// There has been no clue for longer than `memory_seconds`.
    pub(super) lost: bool,
    /// The idle action, the stare, the search or the walk back is over.
    pub(super) done: bool,
    pub(super) timid: bool,
    pub(super) hurt: bool,
    /// The state that its order asks for.
    pub(super) order: Option<EnemyState>,
    /// The order was given after the enemy entered its state.
    pub(super) new_order: bool,
    /// Why the enemy ignores all targets, if it does.
    pub(super) heedless: Option<Reason>,
    /// The state that a host's decision asks for.
    pub(super) forced: Option<EnemyState>,
    /// A host sends it to search.
    pub(super) sent: bool,
    pub(super) stunned: bool,
    /// The enemy had a target when it was stunned.
    pub(super) was_hunting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Next {
    /// Whichever idle state the enemy's roll picks.
    Idle,
    State(EnemyState),
}

#[inline]
pub(super) fn next(state: EnemyState, facts: &Facts) -> Option<(Next, Reason)> {
    use EnemyState::*;
    let to = |state, reason| Some((Next::State(state), reason));
    if facts.stunned {
        return to(Stunned, Reason::Stunned).filter(|_| state != Stunned);
    } else if facts.sent {
        return to(Search, Reason::Ordered).filter(|_| !state.is_aware() && state != Stunned);
    } else if let Some(forced) = facts.forced {
        return to(forced, Reason::Decided).filter(|_| state != forced);
    }
    let afraid = facts.timid || facts.hurt;
    let engage = |reason| to(if afraid { Flee } else { Pursue }, reason);
    let stand_down = |reason| match facts.order {
        Some(order) => to(order, if facts.new_order { Reason::Ordered } else { Reason::Resumed }),
        None if facts.has_post => to(Return, reason),
        None => Some((Next::Idle, reason)),
    };
    match (state, facts.clue) {
        (Stunned, Some(_)) => engage(Reason::Recovered),
        (Stunned, None) if facts.was_hunting && facts.heedless.is_none() => to(Search, Reason::Recovered),
        (Stunned, None) if facts.alarm.is_none() => stand_down(Reason::Recovered),
        _ if facts.heedless.is_some() && (state.is_aware() || state.is_inquiring()) => {
            facts.heedless.and_then(stand_down)
        }

        (Pursue | Attack, _) if facts.hurt => to(Flee, Reason::Hurt),
        (Pursue | Attack, Some(clue)) if facts.timid => to(Flee, clue),
        (Attack, _) if facts.new_target && facts.in_reach => to(Attack, Reason::NewTarget),
        (Pursue | Attack, _) if facts.new_target => to(Pursue, Reason::NewTarget),
        (Pursue, _) if facts.in_reach => to(Attack, Reason::InReach),
        (Pursue, _) if facts.lost => to(Search, Reason::LostPlayer),
        (Attack, Some(_)) if facts.waits => to(Pursue, Reason::TurnOver),
        (Attack, _) if !facts.in_reach => to(Pursue, Reason::OutOfReach),
        (Flee, _) if facts.lost => stand_down(Reason::LostPlayer),
        (Flee, _) if !afraid => to(Pursue, Reason::Rallied),
        (Pursue | Attack | Flee, _) => None,

        (_, Some(clue)) => engage(clue),
        (Search, None) => stand_down(Reason::GaveUp).filter(|_| facts.done || facts.new_order),
        _ if facts.alarm.is_some() => to(if afraid { Flee } else { Search }, facts.alarm?),
        (Suspicious, None) if facts.curious && !facts.new_order => to(Investigate, Reason::Curious),
        (Suspicious | Investigate, None) => stand_down(Reason::GaveUp).filter(|_| facts.done || facts.new_order),
        (Directed, None) => stand_down(Reason::Finished),
        _ if facts.hint.is_some() => to(Suspicious, facts.hint?),
        (_, None) => match facts.order {
            Some(order) => to(order, Reason::Ordered).filter(|_| order != state),
            None if state.is_ordered() => Some((Next::Idle, Reason::OrderEnded)),
            None => facts.done.then_some((Next::Idle, Reason::Finished)),
        },
    }
}

/// Each change among some states that senses and health can bring about, found by asking [`next`].
/// `Wait` stands for every idle state.
pub(crate) fn edges(states: &[EnemyState]) -> Vec<(EnemyState, EnemyState)> {
    let situations = (0..1 << 9).map(|bits: u32| {
        let [clue, alarm, hint, curious, in_reach, lost, done, timid, hurt] =
            std::array::from_fn(|bit| bits >> bit & 1 == 1);
        let [clue, alarm, hint] = [clue, alarm, hint].map(|holds| holds.then_some(Reason::SawPlayer));
        Facts { clue, alarm, hint, curious, in_reach, lost, done, timid, hurt, ..Facts::default() }
    });
    let mut edges = Vec::new();
    for (facts, from) in situations.flat_map(|facts| states.iter().map(move |&from| (facts, from))) {
        let to = match next(from, &facts) {
            Some((Next::State(to), _)) => to,
            Some((Next::Idle, _)) => EnemyState::Wait,
            None => from,
        };
        if to != from && states.contains(&to) && !edges.contains(&(from, to)) {
            edges.push((from, to));
        }
    }
    edges
}

#[cfg(test)]
mod tests {
    use super::{EnemyState::*, *};

    #[test]
    fn the_edges_are_those_of_the_manual() {
        let mut edges = edges(&[Wait, Pursue, Attack, Search, Flee, Suspicious, Investigate]);
        edges.sort_by_key(|&(from, to)| (from as u8, to as u8));
        let manual = [
            (Wait, &[Pursue, Search, Flee, Suspicious][..]),
            (Pursue, &[Attack, Search, Flee]),
            (Attack, &[Pursue, Flee]),
            (Search, &[Wait, Pursue, Flee]),
            (Flee, &[Wait, Pursue]),
            (Suspicious, &[Wait, Pursue, Search, Flee, Investigate]),
            (Investigate, &[Wait, Pursue, Search, Flee]),
        ];
        assert!(edges.into_iter().eq(manual.into_iter().flat_map(|(from, tos)| tos.iter().map(move |&to| (from, to)))));
    }
}
