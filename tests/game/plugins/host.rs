//! A host's app at 50 ticks a second, on either Bevy.

use std::{collections::BTreeMap, time::Duration};

pub use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
#[cfg(lean)]
pub use topdown_ai::prelude::*;
#[cfg(not(lean))]
pub use {
    bevy::prelude::{Event as Message, EventReader as MessageReader},
    topdown_survival::prelude::*,
};

pub const TICK: f32 = 0.02;

pub fn at(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

pub fn open_floor(width: u32, height: u32) -> Grid {
    Grid::from_fn(width, height, |_, _| false)
}

pub fn floor_with(width: u32, height: u32, fixtures: impl IntoIterator<Item = impl Into<Fixture>>) -> Grid {
    let mut grid = open_floor(width, height);
    grid.add_fixtures(fixtures).unwrap();
    grid
}

pub fn weights<const N: usize>(pairs: [(&str, f32); N]) -> BTreeMap<String, f32> {
    pairs.map(|(name, weight)| (name.to_owned(), weight)).into()
}

#[derive(Resource)]
struct Heard<M>(Vec<M>);

pub fn listen<M: Message + Clone>(app: &mut App) {
    app.insert_resource(Heard::<M>(Vec::new()));
    app.add_systems(Last, |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
        heard.0.extend(messages.read().cloned())
    });
}

pub struct Host {
    pub app: App,
}

impl Host {
    pub fn on(grid: Grid) -> Self {
        Self::with((PursuitPlugin, IdleBehaviorPlugin), grid)
    }

    /// With abilities, and the watchdogs.
    pub fn fighting(grid: Grid) -> Self {
        Self::with((AbilityPlugin, IdleBehaviorPlugin, WatchdogPlugin::default(), listen::<AbilityEvent>), grid)
    }

    pub fn with<M>(plugins: impl bevy::app::Plugins<M>, grid: Grid) -> Self {
        Self::stepping(Duration::from_millis(20), plugins, grid)
    }

    pub fn at_rate(hertz: u32, grid: Grid) -> Self {
        Self::stepping(Duration::from_secs(1) / hertz, (PursuitPlugin, IdleBehaviorPlugin), grid)
    }

    fn stepping<M>(step: Duration, plugins: impl bevy::app::Plugins<M>, grid: Grid) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, plugins, listen::<StateChanged>, listen::<Arrived>, listen::<NoRoute>))
            .add_plugins((listen::<Breached>, listen::<Callout>, listen::<Became>, listen::<LinkEvent>))
            .insert_resource(Time::<Fixed>::from_duration(step))
            .insert_resource(TimeUpdateStrategy::ManualDuration(step))
            .insert_resource(grid);
        // The first update only starts Bevy's clock.
        app.update();
        Self { app }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn tick(&mut self) {
        self.app.update();
    }

    pub fn run(&mut self, seconds: f32) {
        self.run_until(seconds, |_| false);
    }

    pub fn run_until(&mut self, seconds: f32, mut is_done: impl FnMut(&mut Self) -> bool) -> bool {
        let tick = self.world().resource::<Time<Fixed>>().timestep().as_secs_f32();
        (0..(seconds / tick).round() as u32).any(|_| {
            self.tick();
            is_done(self)
        })
    }

    /// The seconds from now until it is done, which must be within `limit`.
    #[track_caller]
    pub fn seconds_until(&mut self, limit: f32, is_done: impl FnMut(&mut Self) -> bool) -> f32 {
        let began = self.world().resource::<SimClock>().tick;
        assert!(self.run_until(limit, is_done), "not done in {limit} s");
        self.world().resource::<SimClock>().seconds_since(began)
    }

    /// Defines the kind `walker`, which senses nothing and never strolls, and `post`, which never moves.
    pub fn with_walkers(mut self) -> Self {
        for (name, speed) in [("walker", 300.0), ("post", 0.0)] {
            self.define(name, |kind| {
                (kind.speed, kind.sight, kind.hearing) = (speed, 0.0, 0.0);
                kind.idle = weights([("short_patrol", 0.0)]);
            });
        }
        self
    }

    /// Defines the kind `guard`, which takes 2 s to be sure at the edge of its 10 m of sight, and idles by standing.
    pub fn with_guards(mut self) -> Self {
        self.define("guard", |kind| {
            (kind.notice_seconds, kind.sight, kind.view_angle, kind.hearing) = (2.0, 1000.0, 90.0, 400.0);
            kind.idle = weights([("look_around", 0.0), ("short_patrol", 0.0)]);
        });
        self
    }

    /// Defines the kind `archer`, which sees 15 m all round and shoots from 8 m, once in 3.4 s.
    pub fn with_archers(mut self) -> Self {
        self.define("archer", |kind| {
            let mut shot = Ability::default();
            shot.windup = 0.4;
            (kind.range, kind.sight, kind.view_angle) = (800.0, 1500.0, 360.0);
            kind.abilities.insert("shot".into(), shot);
        });
        self
    }

    pub fn guard(&mut self, at: Vec2, facing: Vec2) -> Entity {
        self.spawn("guard", at, |new| new.facing(facing))
    }

    pub fn spawn(&mut self, kind: &str, at: Vec2, each: impl FnOnce(NewEnemy) -> NewEnemy) -> Entity {
        let kind = self.world().resource::<Kinds>().id(kind).unwrap();
        each(NewEnemy::new(kind, at)).spawn(self.world()).insert(Transform::from_translation(at.extend(0.0))).id()
    }

    /// The level and the sense of an enemy's awareness of a target.
    pub fn awareness(&mut self, enemy: Entity, target: Entity) -> Option<(f32, Sense)> {
        let read = move |suspicions: Suspicions| suspicions.about(enemy, target).map(|it| (it.level, it.sense));
        bevy::ecs::system::RunSystemOnce::run_system_once(self.world(), read).unwrap()
    }

    pub fn tune(&mut self, name: &str, change: impl FnOnce(&mut Kind)) {
        change(self.world().resource_mut::<Kinds>().get_mut(name).unwrap());
    }

    pub fn status(&self, enemy: Entity) -> MoveStatus {
        self.get::<Walk>(enemy).status()
    }

    pub fn define(&mut self, name: &str, change: impl FnOnce(&mut Kind)) {
        let mut kind = Kind::default();
        change(&mut kind);
        self.world().resource_mut::<Kinds>().define(name, kind);
    }

    pub fn command<T>(&mut self, command: impl FnOnce(&mut Commands) -> T) -> T {
        let result = command(&mut self.world().commands());
        self.world().flush();
        result
    }

    pub fn player(&mut self, at: Vec2) -> Entity {
        self.world().spawn((Player, Transform::from_translation(at.extend(0.0)))).id()
    }

    pub fn enemy(&mut self, kind: &str, at: Vec2) -> Entity {
        self.enemy_with(kind, at, ())
    }

    pub fn enemy_with(&mut self, kind: &str, at: Vec2, extra: impl Bundle) -> Entity {
        self.command(|commands| commands.spawn_enemy(kind, at).insert(extra).id())
    }

    pub fn hunter(&mut self, kind: &str, at: Vec2) -> Entity {
        self.command(|commands| commands.spawn_alert_enemy(kind, at).id())
    }

    pub fn place(&mut self, entity: Entity, at: Vec2) {
        self.world().get_mut::<Transform>(entity).unwrap().translation = at.extend(0.0);
    }

    pub fn get<C: Component + Copy>(&self, entity: Entity) -> C {
        *self.app.world().get(entity).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vec2 {
        self.get::<Transform>(entity).translation.truncate()
    }

    pub fn state(&self, enemy: Entity) -> EnemyState {
        self.get::<Brain>(enemy).state()
    }

    pub fn is_attacking(&self, enemy: Entity, target: Entity) -> bool {
        self.state(enemy) == EnemyState::Attack && self.get::<Brain>(enemy).target() == Some(target)
    }

    /// The messages of one type since the last call.
    pub fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world().resource_mut::<Heard<M>>().0)
    }

    /// Who has landed an ability since the last call.
    pub fn landed(&mut self) -> Vec<Entity> {
        let events = self.heard::<AbilityEvent>().into_iter();
        events.filter(|event| event.phase == AbilityPhase::Landed).map(|event| event.entity).collect()
    }

    pub fn sees(&self, from: Entity, to: Entity) -> bool {
        self.app.world().resource::<Grid>().sees(self.position(from), self.position(to))
    }

    #[track_caller]
    pub fn assert_no_faults(&self) {
        assert_eq!(self.app.world().resource::<Watchdogs>().faults(), []);
    }

    /// Each state entered since the last call, and why.
    pub fn changes(&mut self) -> Vec<(EnemyState, Reason)> {
        self.heard::<StateChanged>().iter().map(|change| (change.to, change.reason)).collect()
    }
}
