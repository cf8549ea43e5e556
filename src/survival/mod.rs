//! The game round the enemies: the player, weapons, upgrades, drops and waves.

mod armory;
mod attacks;
mod build;
mod card;
mod drops;
mod foe;
mod happening;
mod input;
mod offers;
mod player;
mod run;
mod waves;
mod weapons;

use bevy::prelude::*;

pub(crate) use armory::{Action, Armory, DEFAULTS as ARMORY_DEFAULTS, Loadout, Upgrade, Weapon};
pub(crate) use attacks::{TelegraphShape, Telegraphs};
pub(crate) use build::Build;
pub(crate) use card::Card;
pub(crate) use drops::{DropKind, Drops};
pub(crate) use foe::{Foe, spawn_foe};
pub(crate) use happening::{Happening, Happenings};
pub(crate) use input::Input;
pub use input::PlayerInput;
pub(crate) use offers::{Offers, Reward};
pub(crate) use player::{PlayerSettings, PlayerTimers};
pub use run::{Outcome, RunStatus};
pub(crate) use run::{Placement, begin_run};
pub(crate) use waves::{DEFAULTS as WAVE_DEFAULTS, Director, VIEW, WaveSettings, Waves, is_on_screen};
pub(crate) use weapons::{Shooter, Shot, Shots, blade_positions};

use crate::{
    ai::{IdleBehaviorPlugin, PursuitPlugin},
    sim::{Part, SimTick, Stage, TrackState},
};

pub(crate) struct SurvivalPlugin;

impl Plugin for SurvivalPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((PursuitPlugin, IdleBehaviorPlugin))
            .track_resource::<PlayerSettings>(Part::Settings)
            .track_observed(Part::Settings, WaveSettings::without_wording)
            .track_observed(Part::Settings, Armory::without_wording)
            .track_resource::<run::Streams>(Part::Random)
            .track_component::<Foe>(Part::Run)
            .init_tracked::<RunStatus>(Part::Run)
            .init_tracked::<PlayerTimers>(Part::Run)
            .init_tracked::<Build>(Part::Run)
            .init_tracked::<Offers>(Part::Run)
            .init_tracked::<Shots>(Part::Run)
            .init_tracked::<Telegraphs>(Part::Run)
            .init_tracked::<Drops>(Part::Run)
            .init_tracked::<Waves>(Part::Run)
            .init_tracked::<Director>(Part::Run)
            .init_resource::<Input>()
            .init_resource::<Happenings>()
            .init_resource::<foe::Fallen>();
        let combat = (
            offers::take_pick,
            player::act,
            weapons::fire,
            attacks::attack,
            attacks::land_attacks,
            weapons::fly_shots,
            player::suffer_contact,
            drops::collect,
            offers::make_offer,
        );
        let spawn = (foe::bury_fallen, waves::direct, waves::send_waves, run::judge);
        app.add_systems(SimTick, (combat.chain().in_set(Stage::Combat), spawn.chain().in_set(Stage::Spawn)));
    }
}
