//! The plugins and the binary, driven as a user drives them. One test binary, as each links Bevy.

mod abilities;
mod bad_input;
mod check;
mod command_line;
mod crowds;
mod decisions;
mod groups;
mod hosted_scenarios;
mod idling;
mod jams;
mod layers;
mod levels;
mod moments;
mod movement;
mod plugins;
mod pursuit;
mod released_api;
mod replays;
mod right_of_way;
mod routes;
mod senses;
mod stealth;
mod support;
mod survival;
mod sweep;
mod wedges;
