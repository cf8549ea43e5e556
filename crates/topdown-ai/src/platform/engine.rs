//! The game's `src/platform/engine/`, on Bevy 0.19 and 0.20. A move to a later Bevy starts here.

use bevy::{
    ecs::{
        entity::Entities, entity_disabling::Disabled, lifecycle::HookContext, schedule::SingleThreadedExecutor,
        world::DeferredWorld,
    },
    prelude::*,
};
use bevy_rand::prelude::{ChaCha8Rng, GlobalRng, RngSeed, SeedSource};
use rand::{RngCore, SeedableRng};
use serde::{Deserialize, Serialize};

pub(crate) use bevy::{
    platform::time::Instant,
    prelude::{ChildOf, Message, MessageReader, Messages},
};

/// The root generator. `bevy_rand` now keeps its own on an entity, so ours takes that one's seed.
/// It has the fields of the game's, so that a save opens on either Bevy.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub(crate) struct Entropy {
    seed: [u8; 32],
    rng: rand_chacha::ChaCha8Rng,
}

impl SeedableRng for Entropy {
    type Seed = [u8; 32];

    fn from_seed(seed: Self::Seed) -> Self {
        Self { seed, rng: SeedableRng::from_seed(seed) }
    }
}

/// One consumer's own stream. It gives the same numbers as the game's.
#[derive(Component, Clone, Serialize, Deserialize)]
pub(crate) struct Stream(rand_chacha::ChaCha8Rng);

impl RngCore for Stream {
    fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), rand::Error> {
        self.0.try_fill_bytes(bytes)
    }
}

pub(crate) fn fork(entropy: &mut Entropy) -> Stream {
    let mut seed = [0; 32];
    entropy.rng.fill_bytes(&mut seed);
    Stream(SeedableRng::from_seed(seed))
}

pub(crate) fn hosts_entropy(world: &mut World) -> Option<Entropy> {
    let mut seeds = world.query_filtered::<&RngSeed<ChaCha8Rng>, With<GlobalRng>>();
    seeds.iter(world).next().map(|seed| Entropy::from_seed(seed.clone_seed()))
}

/// There is no `oxidized_navigation` here, so every tile is made of our own rectangles.
pub(crate) fn triangulate(_: &[IRect], _: i32, _: i32) -> Option<Vec<[IVec2; 3]>> {
    None
}

pub(crate) fn add_message<M: Message>(app: &mut App) {
    app.add_message::<M>();
}

pub(crate) fn write<M: Message>(messages: &mut Messages<M>, message: M) {
    messages.write(message);
}

pub(crate) fn run_on_one_thread(schedule: &mut Schedule) {
    schedule.set_executor(SingleThreadedExecutor::new());
}

pub(crate) fn despawn_with_children(world: &mut World, entity: Entity) {
    if let Ok(entity) = world.get_entity_mut(entity) {
        entity.despawn();
    }
}

pub(crate) fn parent_of(child: &ChildOf) -> Entity {
    child.parent()
}

pub(crate) trait Mutable: Component<Mutability = bevy::ecs::component::Mutable> {}
impl<C: Component<Mutability = bevy::ecs::component::Mutable>> Mutable for C {}

pub(crate) type EvenDisabled = bevy::ecs::query::Allow<Disabled>;

pub(crate) fn is_disabled(world: &World, entity: Entity) -> bool {
    world.get::<Disabled>(entity).is_some()
}

pub(crate) fn set_disabled(world: &mut World, entity: Entity, wanted: bool) {
    match (is_disabled(world, entity), wanted) {
        (false, true) => _ = world.entity_mut(entity).insert(Disabled),
        (true, false) => _ = world.entity_mut(entity).remove::<Disabled>(),
        _ => {}
    }
}

pub(crate) const AFTER_FIXED_LOOP: RunFixedMainLoopSystems = RunFixedMainLoopSystems::AfterFixedMainLoop;

pub(crate) fn exists(entities: &Entities, entity: Entity) -> bool {
    entities.contains_spawned(entity)
}

pub(crate) trait OnAdd {
    fn on_add(world: DeferredWorld, entity: Entity);
}

pub(crate) fn on_add<C: OnAdd>(world: DeferredWorld, context: HookContext) {
    C::on_add(world, context.entity);
}

pub(crate) trait OnRemove {
    fn on_remove(world: DeferredWorld, entity: Entity);
}

pub(crate) fn on_remove<C: OnRemove>(world: DeferredWorld, context: HookContext) {
    C::on_remove(world, context.entity);
}

pub(crate) type AllBut<B> = bevy::ecs::world::EntityRefExcept<'static, 'static, B>;

macro_rules! item {
    ($name:ident<$lifetime:lifetime>) => { $name<$lifetime, $lifetime> };
}
pub(crate) use item;

#[cfg(feature = "overlays")]
pub(crate) mod drawing {
    use bevy::prelude::*;

    pub(crate) const PROPAGATION: TransformSystems = TransformSystems::Propagate;

    pub(crate) fn lines_of_width(width: f32) -> GizmoConfig {
        GizmoConfig { line: GizmoLineConfig { width, ..default() }, depth_bias: -1.0, ..default() }
    }
}

#[cfg(feature = "lab")]
pub(crate) mod lab {
    use bevy::{camera::visibility::VisibilitySystems, ecs::world::DeferredWorld, prelude::*};
    pub(crate) use bevy_egui::EguiPrimaryContextPass as EguiPass;
    use bevy_egui::{EguiContext, EguiPlugin, PrimaryEguiContext, egui};

    pub(crate) const CULLING: VisibilitySystems = VisibilitySystems::UpdateFrusta;

    pub(crate) fn egui_plugin() -> EguiPlugin {
        EguiPlugin::default()
    }

    pub(crate) fn context(world: &mut World) -> Option<egui::Context> {
        let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
        contexts.iter_mut(world).next().map(|mut context| context.get_mut().clone())
    }

    pub(crate) fn free_room(context: &egui::Context) -> egui::Rect {
        context.content_rect()
    }

    pub(crate) fn scroll_area() -> egui::ScrollArea {
        egui::ScrollArea::vertical()
    }

    pub(crate) fn seed_of(entropy: &super::Entropy) -> [u8; 32] {
        entropy.seed
    }

    pub(crate) fn observe_removal<C: Component>(app: &mut App, note: fn(DeferredWorld, Entity)) {
        app.add_observer(move |removal: On<Remove, C>, world: DeferredWorld| note(world, removal.entity));
    }
}
