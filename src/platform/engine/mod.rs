//! All that the AI needs from Bevy 0.15 and that later versions spell differently.
//! `crates/topdown-ai/src/platform/engine.rs` gives the same names on Bevy 0.19 and 0.20.

mod baker;
mod clock;
pub(crate) mod lab;

use bevy::{
    ecs::{component::ComponentId, entity::Entities, schedule::ExecutorKind, world::DeferredWorld},
    prelude::*,
};
use bevy_rand::prelude::{ChaCha8Rng, EntropyComponent, ForkableRng, GlobalEntropy};

pub(crate) use baker::triangulate;
pub(crate) use bevy::prelude::{Event as Message, EventReader as MessageReader, Events as Messages, Parent as ChildOf};
pub(crate) use clock::{Instant, wall_clock};

/// The run's root generator. It is only ever forked.
pub(crate) type Entropy = GlobalEntropy<ChaCha8Rng>;

/// One consumer's own stream, so that its draws shift nobody else's.
pub(crate) type Stream = EntropyComponent<ChaCha8Rng>;

pub(crate) fn fork(entropy: &mut Entropy) -> Stream {
    entropy.fork_rng()
}

/// The generator that a host has seeded, where that is not the `Entropy` resource itself.
pub(crate) fn hosts_entropy(_: &mut World) -> Option<Entropy> {
    None
}

pub(crate) fn add_message<M: Message>(app: &mut App) {
    app.add_event::<M>();
}

pub(crate) fn write<M: Message>(messages: &mut Messages<M>, message: M) {
    messages.send(message);
}

pub(crate) fn run_on_one_thread(schedule: &mut Schedule) {
    schedule.set_executor_kind(ExecutorKind::SingleThreaded);
}

pub(crate) fn despawn_with_children(world: &mut World, entity: Entity) {
    if let Ok(entity) = world.get_entity_mut(entity) {
        entity.despawn_recursive();
    }
}

pub(crate) fn parent_of(child: &ChildOf) -> Entity {
    child.get()
}

/// This Bevy cannot disable an entity.
pub(crate) type EvenDisabled = ();

/// A component that is not immutable.
pub(crate) use bevy::prelude::Component as Mutable;

pub(crate) fn is_disabled(_: &World, _: Entity) -> bool {
    false
}

pub(crate) fn set_disabled(_: &mut World, _: Entity, _: bool) {}

pub(crate) const AFTER_FIXED_LOOP: RunFixedMainLoopSystem = RunFixedMainLoopSystem::AfterFixedMainLoop;

pub(crate) fn exists(entities: &Entities, entity: Entity) -> bool {
    entities.contains(entity)
}

/// For `#[component(on_add = on_add::<Self>)]`.
pub(crate) trait OnAdd {
    fn on_add(world: DeferredWorld, entity: Entity);
}

pub(crate) fn on_add<C: OnAdd>(world: DeferredWorld, entity: Entity, _: ComponentId) {
    C::on_add(world, entity);
}

/// For `#[component(on_remove = on_remove::<Self>)]`. The entity still has all its components.
pub(crate) trait OnRemove {
    fn on_remove(world: DeferredWorld, entity: Entity);
}

pub(crate) fn on_remove<C: OnRemove>(world: DeferredWorld, entity: Entity, _: ComponentId) {
    C::on_remove(world, entity);
}

/// Query data that reads every component but those of a bundle.
pub(crate) type AllBut<B> = bevy::ecs::world::EntityRefExcept<'static, B>;

/// The item type of a derived query, which has a second lifetime in later versions.
macro_rules! item {
    ($name:ident<$lifetime:lifetime>) => { $name<$lifetime> };
}
pub(crate) use item;

/// What only the overlays need.
pub(crate) mod drawing {
    use bevy::{prelude::*, transform::TransformSystem};

    pub(crate) const PROPAGATION: TransformSystem = TransformSystem::TransformPropagate;

    pub(crate) fn lines_of_width(line_width: f32) -> GizmoConfig {
        GizmoConfig { line_width, depth_bias: -1.0, ..default() }
    }
}
