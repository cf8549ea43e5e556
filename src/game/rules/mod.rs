//! The game round the enemies: the player, weapons, upgrades, drops and waves.

mod abilities;
mod afflictions;
mod armory;
mod attacks;
mod build;
mod card;
mod changes;
mod doors;
mod drops;
mod foe;
mod foe_kind;
mod game_event;
mod hazards;
mod input;
mod ledger;
mod moment;
mod objectives;
mod offers;
mod passages;
mod place;
mod player;
mod run;
mod stat;
mod stealth;
mod summons;
mod tricks;
mod waves;
mod weapons;

use bevy::prelude::*;

pub(crate) use afflictions::Slowed;
pub(crate) use armory::{Action, Armory, DEFAULTS as ARMORY_DEFAULTS, Loadout, Upgrade, Weapon};
pub(crate) use build::{Build, Held};
pub(crate) use card::Card;
pub(crate) use changes::{Change, Changes};
pub(crate) use doors::door_in_reach;
pub(crate) use drops::{DropKind, Drops};
pub(crate) use foe::{Foe, MAX_ENEMIES, spawn_foe};
pub(crate) use foe_kind::FoeKind;
pub(crate) use game_event::{GameEvent, GameEvents};
pub(crate) use hazards::{Hazard, LevelHazards};
pub(crate) use input::Input;
pub use input::PlayerInput;
pub(crate) use ledger::Ledger;
pub(crate) use moment::{Moment, on_floor, seconds_until};
pub(crate) use objectives::{MOST_OBJECTIVES, Objective, ObjectiveProgress, Objectives, Task};
pub(crate) use offers::{Offers, Reward};
pub(crate) use passages::{Key, Keyring, LevelKeys};
pub(crate) use place::{Place, STATES};
pub(crate) use player::{PlayerBody, PlayerSettings, PlayerTimers, player_position};
pub(crate) use run::begin_run;
pub use run::{Outcome, RunStatus};
pub(crate) use stat::Stat;
pub(crate) use stealth::{Exposure, SearchPlaces, Stealth, StealthSettings};
pub(crate) use tricks::Devices;
pub(crate) use waves::{
    DEFAULTS as WAVE_DEFAULTS, Director, DirectorSettings, LevelEntrances, TIERS, VIEW, WaveSettings, Waves,
    is_on_screen,
};
pub(crate) use weapons::{Shooter, Shot, Shots, blade_positions};

use crate::ai::api::*;

/// The senses and tactics of the game's own cast.
pub(crate) const CAST_DEFAULTS: &str = include_str!("../../../assets/cast.toml");

pub(crate) struct SurvivalPlugin;

impl Plugin for SurvivalPlugin {
    fn build(&self, app: &mut App) {
        // Whoever spawns an enemy, it is the game's to fight.
        app.register_required_components::<Enemy, Foe>();
        app.add_plugins((PursuitPlugin, IdleBehaviorPlugin, AbilityPlugin))
            .track_component::<Foe>("foe")
            .track_component::<PlayerTimers>("player_timers")
            .track_component::<Slowed>("slowed")
            .track_resource::<LevelHazards>("hazards")
            .track_resource::<run::Streams>("streams")
            .track_resource::<RunStatus>("status")
            .track_resource::<Ledger>("ledger")
            .track_resource::<Build>("build")
            .track_resource::<Offers>("offers")
            .track_resource::<Shots>("shots")
            .track_resource::<Drops>("drops")
            .track_resource::<Waves>("waves")
            .track_resource::<Director>("director")
            .track_resource::<Stealth>("stealth")
            .track_resource::<Changes>("changes")
            .track_resource::<Keyring>("keyring")
            .track_resource::<ObjectiveProgress>("objectives")
            .track_resource::<Devices>("devices")
            .init_resource::<Objectives>()
            .init_resource::<tricks::Tricks>()
            .init_resource::<foe::Ambushed>()
            .init_resource::<LevelKeys>()
            .init_resource::<Input>()
            .init_resource::<LevelEntrances>()
            .init_resource::<GameEvents>()
            .init_resource::<foe::Fallen>();
        let combat = (
            (offers::take_pick, tricks::add_up, player::act).chain(),
            (
                doors::work_doors,
                passages::pick_up_keys,
                passages::take_links,
                weapons::fire,
                tricks::on_dash,
                tricks::blow_dart,
            )
                .chain()
                .run_if(player::is_awake),
            (stealth::use_lure, tricks::work_lure, tricks::lay_smoke, tricks::spring_traps).chain(),
            (stealth::keep_contact, objectives::collect, stealth::lead_search, stealth::pass_on_callouts).chain(),
            abilities::land,
            attacks::brawl,
            weapons::fly_shots,
            attacks::touch,
            (tricks::retaliate, tricks::follow_ambushes).chain(),
            hazards::burn,
            drops::collect,
            offers::make_offer,
        );
        let spawn = (foe::count, foe::bury_fallen, waves::direct, waves::send_waves, objectives::advance, run::judge);
        let prepare = (
            changes::make_changes,
            hazards::mark,
            afflictions::wear_off,
            abilities::follow_range_and_boss.run_if(resource_changed::<Kinds>),
        );
        app.add_systems(SimTick, prepare.chain().before(SimStage::Prepare));
        app.add_systems(SimTick, (combat.chain().in_set(SimStage::Act), spawn.chain().in_set(SimStage::Finish)));
    }
}
