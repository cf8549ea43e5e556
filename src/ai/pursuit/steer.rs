//! Turns each aware enemy's state and style into the next stretch to walk.

use std::cell::Cell;

use bevy::{ecs::system::SystemParam, prelude::*};
use serde::Serialize;

use super::{
    Aim, Chase, Habits, Style, Styles,
    chase::Ground,
    flank::Flank,
    styles::{self, LineWalk},
};
use crate::{
    ai::{
        Enemy, EnemyState, GroupSettings, Kind, Kinds, SenseSettings,
        plan::{Navigation, REPLAN_PERIOD, Walker, WalkerItem},
    },
    movement::{Crowd, Intent},
    nav::{NavMesh, RouteField, RouteQueue, Waypoint},
    sim::{Clock, Prey, Workers},
};

/// Nearer than this a hunter re-plans every tick, and beyond `FAR` a third as often as usual. In centimetres.
const CLOSE: f32 = 200.0;
const FAR: f32 = 2000.0;
/// How long a naive hunter goes without progress before it takes the route, and for how long at least.
const STUCK_SECONDS: f32 = 1.0;
/// A shooter backs off inside this share of its range.
const TOO_CLOSE: f32 = 0.6;
/// A searcher this near the place has seen enough of it, in centimetres.
const SEARCHED: f32 = 50.0;

/// What a hunter remembers between plans. Every change of state clears it.
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct PursuitMemory {
    /// When a naive hunter gave up and took the route.
    pub(crate) detour_since: Option<u32>,
    pub(crate) line: Option<LineWalk>,
    flank: Flank,
}

impl PursuitMemory {
    pub(crate) fn is_flanking(&self, tick: u32) -> bool {
        self.flank.is_under_way(tick)
    }
}

#[derive(SystemParam)]
pub(super) struct Knowledge<'w> {
    mesh: Res<'w, NavMesh>,
    field: Res<'w, RouteField>,
    queue: Res<'w, RouteQueue>,
    crowd: Res<'w, Crowd>,
    habits: Res<'w, Habits>,
    kinds: Res<'w, Kinds>,
    styles: Res<'w, Styles>,
    groups: Res<'w, GroupSettings>,
    senses: Res<'w, SenseSettings>,
    prey: Res<'w, Prey>,
    clock: Res<'w, Clock>,
}

pub(super) fn steer(
    mut hunters: Query<(Walker, &mut PursuitMemory)>,
    enemies: Query<&Enemy>,
    known: Knowledge,
    workers: Res<Workers>,
) {
    let style_of = |(_, name, kind): (_, &str, &Kind)| {
        known.styles.0.get(&kind.pursuit).copied().unwrap_or_else(|| {
            bevy::log::error_once!(
                "kind `{name}` has no pursuit style `{}`: add it with `add_pursuit_style`",
                kind.pursuit
            );
            styles::path
        })
    };
    let styles: Vec<Style> = known.kinds.iter().map(style_of).collect();
    let pilot = Pilot {
        ground: Ground {
            mesh: &known.mesh,
            field: &known.field,
            crowd: &known.crowd,
            habits: &known.habits,
            kind_of: &|entity| enemies.get(entity).ok().map(|enemy| enemy.kind),
        },
        navigation: Navigation { mesh: &known.mesh, queue: &known.queue, clock: *known.clock },
        prey: *known.prey,
        surround: known.groups.surround,
        search_seconds: known.senses.search_seconds,
    };
    let (kinds, tick) = (&*known.kinds, known.clock.tick);
    let due = hunters.iter_mut().filter(|(walker, _)| walker.plan.replan_at <= tick && !walker.brain.state.is_idle());
    workers.for_each(due, |(walker, memory)| {
        let kind = walker.enemy.kind;
        pilot.plan(walker, memory, &kinds[kind], styles[kind.index()]);
    });
}

struct Pilot<'a> {
    ground: Ground<'a>,
    navigation: Navigation<'a>,
    prey: Prey,
    surround: bool,
    search_seconds: f32,
}

impl Pilot<'_> {
    #[inline]
    fn plan(&self, walker: &mut WalkerItem, memory: &mut Mut<PursuitMemory>, kind: &Kind, style: Style) {
        let (brain, clock) = (walker.brain, self.navigation.clock);
        let senses = brain.senses_player && self.prey.present;
        let chase = Chase {
            position: walker.body.position,
            velocity: walker.body.velocity,
            speed: kind.speed,
            // An enemy that does not sense the player is never told where they really are.
            prey_position: if senses { self.prey.position } else { brain.last_known },
            prey_velocity: if senses { self.prey.velocity } else { Vec2::ZERO },
            clock,
            line: Cell::new(memory.line),
            ground: Some((&self.ground, walker.enemy.kind)),
        };
        let distance = chase.position.distance(chase.prey_position);
        let aim = match brain.state {
            EnemyState::Search if walker.plan.arrived_at.is_some() => {
                return walker.sweep_view(self.search_seconds, clock);
            }
            EnemyState::Search => return walker.walk_to_goal(SEARCHED, kind.speed, self.navigation),
            EnemyState::Flee => styles::evade(&chase),
            EnemyState::Attack if kind.range > 0.0 && distance < kind.range * TOO_CLOSE => styles::evade(&chase),
            EnemyState::Attack if kind.range > 0.0 => {
                walker.body.facing = (chase.prey_position - chase.position).normalize_or(walker.body.facing);
                Aim::Stay
            }
            EnemyState::Pursue
                if kind.pack
                    && self.surround
                    && let Some(point) = memory.flank.next_point(*walker.id, &chase, self.ground.mesh) =>
            {
                Aim::GoTo(point)
            }
            _ if senses => style(&chase),
            _ => Aim::GoTo(brain.last_known),
        };
        if chase.line.get() != memory.line {
            memory.line = chase.line.get();
        }
        let period = match distance {
            _ if brain.state == EnemyState::Flee => 2 * REPLAN_PERIOD,
            ..CLOSE => 1,
            ..FAR => REPLAN_PERIOD,
            _ => 3 * REPLAN_PERIOD,
        };
        self.follow(aim, walker, memory, &chase, period);
    }

    #[inline]
    fn follow(
        &self,
        aim: Aim,
        walker: &mut WalkerItem,
        memory: &mut Mut<PursuitMemory>,
        chase: &Chase,
        mut period: u32,
    ) {
        let (clock, from) = (self.navigation.clock, chase.position);
        // However far ahead it aims, its claim to the way in a crowd is its distance from the player.
        let straight =
            |to: Vec2| Waypoint { to, beyond: from.distance(chase.prey_position) - from.distance(to), is_last: true };
        let (waypoint, goal) = match aim {
            Aim::GoTo(point) if point.is_finite() => {
                walker.plan.goal = Some(point);
                walker.travel(point, chase.speed, period.max(REPLAN_PERIOD), self.navigation);
                return;
            }
            Aim::Toward(point) if point.is_finite() => {
                let is_clear = self.ground.mesh.grid().can_walk(from, point);
                (if is_clear { Some(straight(point)) } else { self.route_waypoint(chase) }, Some(point))
            }
            Aim::Blindly(point) if point.is_finite() => {
                if memory.detour_since.is_none() && walker.seconds_without_progress(clock) > STUCK_SECONDS {
                    memory.detour_since = Some(clock.tick);
                }
                let mut waypoint = Some(straight(point));
                if let Some(since) = memory.detour_since {
                    waypoint = self.route_waypoint(chase);
                    if waypoint.is_some_and(|waypoint| waypoint.is_last) && clock.seconds_since(since) > STUCK_SECONDS {
                        (memory.detour_since, memory.line, walker.plan.moved_at) = (None, None, clock.tick);
                    }
                } else {
                    period = 1;
                }
                (waypoint, None)
            }
            Aim::Route => {
                // Woken to turn a corner that a crowd has kept it from, it has nothing new to look up.
                let Intent { target: to, speed, beyond } = *walker.intent;
                let is_early = !clock.is_turn_of(*walker.id, period) && speed > 0.0 && to.distance(from) > chase.step();
                (
                    if is_early { Some(Waypoint { to, beyond, is_last: false }) } else { self.route_waypoint(chase) },
                    None,
                )
            }
            _ => (None, None),
        };
        walker.plan.goal = waypoint.map(|waypoint| goal.unwrap_or(waypoint.to));
        walker.walk(waypoint, chase.speed, period, clock);
    }

    #[inline]
    fn route_waypoint(&self, chase: &Chase) -> Option<Waypoint> {
        let waypoint = self.ground.field.next_waypoint(self.ground.mesh, chase.position, chase.step())?;
        // The field is a few ticks old, which matters only on a short last waypoint.
        let sees_end = waypoint.is_last && waypoint.to.distance_squared(chase.position) < FAR * FAR;
        Some(if sees_end { Waypoint { to: chase.prey_position, ..waypoint } } else { waypoint })
    }
}
