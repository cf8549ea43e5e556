//! The styles, idle actions and decisions that an app has, by name.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;

use super::{Memories, Memory, Situation, Verdict};
use crate::ai::{
    decisions::{Aim, Brain, Chase, EnemyState, IdleStep, Idler, Intention, styles},
    sim::sealed::Sealed,
    world::Kind,
};

pub(crate) const BUILT_IN_STYLES: [&str; 9] =
    ["direct", "axis", "line", "path", "intercept", "intercept_exact", "intercept_learned", "flock", "evade"];

/// A style with memory. The string is the style's name, which is the key of that memory.
type Remembering = dyn Fn(&Chase, &mut Memories, &str) -> Aim + Send + Sync;
pub(in crate::ai::decisions) type Action = dyn Fn(&mut Idler, &mut Memories) -> IdleStep + Send + Sync;
pub(super) type Decision = dyn Fn(&Situation, &mut Memories) -> Option<Verdict> + Send + Sync;
type Veto = dyn Fn(&Intention) -> bool + Send + Sync;

#[derive(Clone)]
enum Steering {
    Plain(fn(&Chase) -> Aim),
    Remembering(Arc<Remembering>),
}

/// A way of pursuing, and what it needs from the AI. Add one with [`AddBehaviour::add_style`].
#[derive(Clone)]
#[must_use]
pub struct Style {
    steering: Steering,
    pub(crate) flees: bool,
    pub(crate) learns: bool,
    pub(crate) leads: bool,
    /// A host's own style steers a shooter within its range too.
    pub(crate) is_own: bool,
}

impl Style {
    /// The closure is asked where to head every few ticks while its hunter senses a target, from any thread. That
    /// holds within a kind's `range` too.
    pub fn new<M: Memory>(steer: impl Fn(&Chase, &mut M) -> Aim + Send + Sync + 'static) -> Self {
        let remembering = move |chase: &Chase, memories: &mut Memories, name: &str| {
            memories.with(name, |memory| steer(chase, memory))
        };
        Self { steering: Steering::Remembering(Arc::new(remembering)), is_own: true, ..Self::plain(styles::path) }
    }

    /// Its kinds flee from what they sense instead of pursuing it, and this style steers the flight.
    pub fn fleeing(self) -> Self {
        Self { flees: true, ..self }
    }

    /// Its kinds study their target's habits, which gives it [`Chase::forecast`].
    pub fn learning(self) -> Self {
        Self { learns: true, ..self }
    }

    /// It aims ahead of its target, so the overlays mark the point.
    pub fn leading(self) -> Self {
        Self { leads: true, ..self }
    }

    const fn plain(steer: fn(&Chase) -> Aim) -> Self {
        Self { steering: Steering::Plain(steer), flees: false, learns: false, leads: false, is_own: false }
    }

    #[inline]
    pub(in crate::ai::decisions) fn aim(&self, chase: &Chase, memories: &mut Mut<Memories>, name: &str) -> Aim {
        match &self.steering {
            Steering::Plain(steer) => steer(chase),
            Steering::Remembering(steer) => steer(chase, memories, name),
        }
    }
}

/// The pursuit styles, idle actions and decisions of an app, as a resource. [`AddBehaviour`] adds to it.
#[derive(Resource)]
pub struct Behaviours {
    styles: BTreeMap<String, Style>,
    /// Each idle action with its default weight, in order of name.
    pub(in crate::ai::decisions) actions: Vec<(String, f32, Box<Action>)>,
    /// In the order that they were added.
    pub(super) decisions: Vec<(String, Box<Decision>)>,
    pub(in crate::ai::decisions) ability_vetoes: Vec<(String, Box<Veto>)>,
}

impl Default for Behaviours {
    fn default() -> Self {
        use styles::*;
        let built_in: [Style; BUILT_IN_STYLES.len()] = [
            Style::plain(direct),
            Style::plain(axis),
            Style::plain(line),
            Style::plain(path),
            Style::plain(intercept).leading(),
            Style::plain(intercept_exact).leading(),
            Style::plain(intercept_learned).leading().learning(),
            Style::plain(flock),
            Style::plain(evade).fleeing(),
        ];
        Self {
            styles: BUILT_IN_STYLES.map(String::from).into_iter().zip(built_in).collect(),
            actions: Vec::new(),
            decisions: Vec::new(),
            ability_vetoes: Vec::new(),
        }
    }
}

impl Behaviours {
    /// The name of the idle action of yours that an enemy is busy with.
    pub fn idle_action_of(&self, brain: &Brain) -> Option<&str> {
        let action = self.actions.get(usize::from(brain.action)).filter(|_| brain.state == EnemyState::IdleAction);
        action.map(|(name, ..)| name.as_str())
    }

    pub(crate) fn decision_name(&self, index: usize) -> &str {
        self.decisions.get(index).map_or("", |(name, _)| name)
    }

    pub(in crate::ai::decisions) fn has_decisions(&self) -> bool {
        !self.decisions.is_empty()
    }

    pub(crate) fn style_of(&self, kind: &Kind) -> &Style {
        static FALLBACK: Style = Style::plain(styles::path);
        self.styles.get(&kind.pursuit).unwrap_or_else(|| {
            bevy::log::error_once!("there is no pursuit style `{}`: add it with `add_style`", kind.pursuit);
            &FALLBACK
        })
    }

    /// The names of the styles, and of the idle actions beyond the built-in three.
    pub(crate) fn names(&self) -> (Vec<String>, Vec<String>) {
        (self.styles.keys().cloned().collect(), self.actions.iter().map(|(name, ..)| name.clone()).collect())
    }
}

/// Registers plain functions as pursuit styles. [`AddBehaviour::add_style`] takes closures.
pub trait AddPursuitStyle {
    /// Kinds whose `pursuit` is `name` will ask `style` where to head. A built-in name is replaced,
    /// and keeps what it declared: `evade` still flees.
    fn add_pursuit_style(&mut self, name: &str, style: fn(&Chase) -> Aim) -> &mut Self;
}

impl AddPursuitStyle for App {
    fn add_pursuit_style(&mut self, name: &str, style: fn(&Chase) -> Aim) -> &mut Self {
        let declared = behaviours(self).styles.remove(name).unwrap_or(Style::plain(style));
        self.add_style(name, Style { steering: Steering::Plain(style), is_own: true, ..declared })
    }
}

/// Adds behaviour of your own to an app. Each closure gets a [`Memory`] for each enemy, and a name
/// that is used again replaces its earlier closure.
///
/// A closure that depends only on its arguments keeps runs reproducible.
pub trait AddBehaviour: Sealed {
    /// A style for the kinds whose `pursuit` is `name`.
    fn add_style(&mut self, name: &str, style: Style) -> &mut Self;

    /// An action that idlers roll for beside waiting, looking around and patrolling. `weight` is its
    /// usual one, and a kind's `idle` table may give another. Once chosen, it is asked every tick until
    /// it is done. It needs `IdleBehaviorPlugin`.
    fn add_idle_action<M: Memory>(
        &mut self,
        name: &str,
        weight: f32,
        action: impl Fn(&mut Idler, &mut M) -> IdleStep + Send + Sync + 'static,
    ) -> &mut Self;

    /// A decision that is asked ahead of the state machine, each time that an enemy looks: once in
    /// four ticks. A verdict holds until the next look. With `None`, the next decision is asked, and
    /// then the machine. Only a stun outranks it. It needs `PursuitPlugin`.
    fn add_decision<M: Memory>(
        &mut self,
        name: &str,
        decision: impl Fn(&Situation, &mut M) -> Option<Verdict> + Send + Sync + 'static,
    ) -> &mut Self;

    /// While it gives `true`, that enemy does not begin that ability. It is asked once all else is in order, and the
    /// ability stays ready. It needs `AbilityPlugin`.
    fn add_ability_veto(
        &mut self,
        name: &str,
        forbids: impl Fn(&Intention) -> bool + Send + Sync + 'static,
    ) -> &mut Self;
}

impl AddBehaviour for App {
    fn add_ability_veto(
        &mut self,
        name: &str,
        forbids: impl Fn(&Intention) -> bool + Send + Sync + 'static,
    ) -> &mut Self {
        let vetoes = &mut behaviours(self).ability_vetoes;
        vetoes.retain(|(other, _)| other != name);
        vetoes.push((name.to_owned(), Box::new(forbids)));
        self
    }

    fn add_style(&mut self, name: &str, style: Style) -> &mut Self {
        behaviours(self).styles.insert(name.to_owned(), style);
        self
    }

    fn add_idle_action<M: Memory>(
        &mut self,
        name: &str,
        weight: f32,
        action: impl Fn(&mut Idler, &mut M) -> IdleStep + Send + Sync + 'static,
    ) -> &mut Self {
        let (owner, actions) = (format!("idle action {name}"), &mut behaviours(self).actions);
        let act =
            move |idler: &mut Idler, memories: &mut Memories| memories.with(&owner, |memory| action(idler, memory));
        actions.retain(|(other, ..)| other != name);
        actions.insert(
            actions.partition_point(|(other, ..)| other.as_str() < name),
            (name.to_owned(), weight, Box::new(act)),
        );
        self
    }

    fn add_decision<M: Memory>(
        &mut self,
        name: &str,
        decision: impl Fn(&Situation, &mut M) -> Option<Verdict> + Send + Sync + 'static,
    ) -> &mut Self {
        let (owner, decisions) = (format!("decision {name}"), &mut behaviours(self).decisions);
        let decide = move |situation: &Situation, memories: &mut Memories| {
            memories.with(&owner, |memory| decision(situation, memory))
        };
        decisions.retain(|(other, _)| other != name);
        decisions.push((name.to_owned(), Box::new(decide)));
        self
    }
}

fn behaviours(app: &mut App) -> &mut Behaviours {
    app.init_resource::<Behaviours>().world_mut().resource_mut::<Behaviours>().into_inner()
}
