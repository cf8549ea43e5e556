//! The replay file: a signature, then blocks that can each be checked alone, so that a file that
//! was cut off anywhere still plays up to its last whole block. `docs/settings.md` has the layout.

use std::{
    io::{self, Read, Write},
    ops::RangeInclusive,
    path::Path,
};

use bevy::prelude::*;
use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Scenario,
    releases::RELEASES,
    tape::{Check, Tape},
};
use crate::{
    ai::{
        files::{InputError, MIB, read_limited},
        level::{Level, LevelRequest, Marker, is_built_in},
        world::{Fixture, Grid},
    },
    game::{
        rules::Input,
        settings::{Settings, SettingsFile},
    },
};

/// Raise this with any change to what the rules compute, and record the pinned replay again.
pub(crate) const RULES_REVISION: u32 = 3;
const FORMAT_VERSION: u32 = 3;
pub(super) const SIGNATURE: &[u8] = b"TDSREPLAY\n";
pub(super) const SIZE_LIMIT: u64 = 64 * MIB;
/// It ends each block, so that a file ends in a zero only if its tail was lost.
const BLOCK_END: u8 = 0xFF;

/// The first block, as JSON.
#[derive(Serialize, Deserialize)]
struct Header {
    rules: u32,
    settings: Value,
    level: String,
    rows: String,
    start: Vec2,
    /// The level's enemies in format 1, which knew only their kinds and places.
    #[serde(default, skip_serializing)]
    enemies: Vec<(String, Vec2)>,
    #[serde(default)]
    markers: Vec<Marker>,
    #[serde(default)]
    chests: Vec<Vec2>,
    #[serde(default)]
    entrances: Vec<Vec2>,
    #[serde(default)]
    fixtures: Vec<Fixture>,
    #[serde(default)]
    keys: Vec<(String, Vec2)>,
    #[serde(default)]
    objectives: Vec<Value>,
    /// Where this run was taken over from a replay that was being followed.
    #[serde(default)]
    followed: Vec<RangeInclusive<u32>>,
}

/// Every later block, in `postcard` encoding. From format 2 a list of keyframes comes after it, and from format 3 the
/// third byte of each input after that.
#[derive(Serialize, Deserialize)]
pub(super) struct Stretch {
    pub(super) inputs: Vec<[u8; 2]>,
    /// Each edit is JSON.
    pub(super) edits: Vec<(u32, String)>,
    pub(super) checks: Vec<(u32, Check)>,
    pub(super) is_last: bool,
}

pub(super) fn encode_start(scenario: &Scenario, tape: &Tape) -> Vec<u8> {
    // A replay gets passed round, and where its level was kept is nobody's business.
    let level = Path::new(&scenario.level.name).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let header = Header {
        rules: RULES_REVISION,
        settings: Settings { level: level.clone(), ..(*scenario.settings).clone() }.to_tree(),
        level,
        rows: scenario.level.grid.rows().join("\n"),
        start: scenario.start(),
        enemies: Vec::new(),
        markers: scenario.level.markers.clone(),
        chests: scenario.level.chests.clone(),
        entrances: scenario.level.entrances.clone(),
        fixtures: scenario.level.grid.fixtures().cloned().collect(),
        keys: scenario.level.keys.clone(),
        objectives: scenario.level.objectives.clone(),
        followed: tape.followed.clone(),
    };
    let header = serde_json::to_vec(&header).expect("a header serialises");
    [SIGNATURE, &FORMAT_VERSION.to_le_bytes(), &block(&header)].concat()
}

pub(super) fn encode_stretch(stretch: &Stretch, keyframes: &[(u32, Vec<u8>)], third_bytes: &[u8]) -> Vec<u8> {
    block(&postcard::to_stdvec(&(stretch, keyframes, third_bytes)).expect("a stretch serialises"))
}

/// The length has a CRC of its own, which is what tells a damaged file from a short one.
fn block(content: &[u8]) -> Vec<u8> {
    let mut packed = deflate(content);
    packed.push(BLOCK_END);
    let length = (packed.len() as u32).to_le_bytes();
    [&length[..], &crc32fast::hash(&length).to_le_bytes(), &crc32fast::hash(&packed).to_le_bytes(), &packed].concat()
}

pub(super) fn deflate(content: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(content).and_then(|()| encoder.finish()).expect("writing to memory succeeds")
}

/// Stops after `limit` bytes.
pub(super) fn inflate(packed: &[u8], limit: u64) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    DeflateDecoder::new(packed).take(limit).read_to_end(&mut content)?;
    Ok(content)
}

/// A replay file's contents.
#[derive(Clone)]
pub(crate) struct Replay {
    pub(crate) scenario: Scenario,
    pub(super) tape: Tape,
    pub(crate) rules: u32,
    /// The recording stopped without being closed.
    pub(crate) cut_short: bool,
}

impl Replay {
    pub(crate) const SIZE_LIMIT: u64 = SIZE_LIMIT;

    pub(crate) fn load(path: &Path) -> Result<Self, InputError> {
        Self::decode(&read_limited(path, SIZE_LIMIT)?, &path.display().to_string())
    }

    pub(crate) fn decode(bytes: &[u8], name: &str) -> Result<Self, InputError> {
        let too_short = || InputError::new(name, "was cut short before its first tick, so there is nothing to play");
        // A power cut can leave a file that ends in zeros, from any byte on.
        let zeros_from = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let Some(rest) = bytes.strip_prefix(SIGNATURE) else {
            return Err(if SIGNATURE.starts_with(&bytes[..zeros_from]) {
                too_short()
            } else {
                InputError::new(name, "is not a replay")
            });
        };
        let (version, rest) = rest.split_first_chunk().ok_or_else(too_short)?;
        let version = u32::from_le_bytes(*version);
        match version {
            1..=FORMAT_VERSION => {}
            0 if zeros_from == SIGNATURE.len() => return Err(too_short()),
            0 => return Err(InputError::new(name, "is damaged: its format version is 0")),
            newer => {
                let cause = format!(
                    "is in replay format {newer}, newer than the {FORMAT_VERSION} that this game reads; update the game"
                );
                return Err(InputError::new(name, cause));
            }
        }
        // Format 1 has no mark at the end of a block, and deflate may leave two zeros there.
        let zeros_from = if version == 1 && bytes.len() - zeros_from <= 2 { bytes.len() } else { zeros_from };
        let mut blocks = Blocks { name, rest, file_size: bytes.len(), zeros_from, offset: 0, room: SIZE_LIMIT };
        let header: Header =
            serde_json::from_slice(&blocks.next()?.ok_or_else(too_short)?).map_err(|error| blocks.damaged(error))?;
        let tape = Tape { followed: header.followed.clone(), ..default() };
        let mut replay = Self { rules: header.rules, scenario: scenario_of(header, name)?, tape, cut_short: true };
        while replay.cut_short
            && let Some(content) = blocks.next()?
        {
            let (stretch, rest) =
                postcard::take_from_bytes::<Stretch>(&content).map_err(|error| blocks.damaged(error))?;
            let (keyframes, third_bytes): (Vec<_>, Vec<u8>) = match version {
                1 => Ok(default()),
                2 => postcard::from_bytes(rest).map(|keyframes| (keyframes, Vec::new())),
                _ => postcard::from_bytes(rest),
            }
            .map_err(|error| blocks.damaged(error))?;
            replay.tape.keyframes.extend(keyframes);
            replay.cut_short = !stretch.is_last;
            let inputs = stretch.inputs.into_iter().zip(third_bytes.into_iter().chain(std::iter::repeat(0)));
            replay.tape.inputs.extend(inputs.map(|([heading, flags], third)| Input([heading, flags, third])));
            replay.tape.checks.extend(stretch.checks);
            for (tick, edit) in stretch.edits {
                replay.tape.edits.push((tick, serde_json::from_str(&edit).map_err(|error| blocks.damaged(error))?));
            }
        }
        if !replay.tape.edits.is_sorted_by_key(|edit| edit.0)
            || !replay.tape.checks.is_sorted_by_key(|check| check.0)
            || !replay.tape.keyframes.is_sorted_by_key(|keyframe| keyframe.0)
        {
            return Err(blocks.damaged("its ticks are out of order"));
        }
        Ok(replay)
    }

    pub(crate) fn ticks(&self) -> u32 {
        self.tape.ticks()
    }

    /// What its viewer should know before watching.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let age = if self.rules < RULES_REVISION { "older" } else { "newer" };
        let other_rules = (self.rules != RULES_REVISION).then(|| {
            let release = RELEASES.iter().find(|release| release.rules == self.rules);
            let advice = release.map_or(String::new(), |release| format!("; release {} plays it exactly", release.commit));
            let remedy = if self.tape.keyframes.is_empty() { "" } else { ", and then follows the recorded run from moment to moment" };
            format!("this replay is from {age} rules (revision {}; this game has {RULES_REVISION}), so it may play differently{remedy}{advice}", self.rules)
        });
        let cut_short =
            self.cut_short.then(|| format!("this replay was cut short, and plays up to tick {}", self.ticks()));
        other_rules.into_iter().chain(cut_short).collect()
    }
}

fn scenario_of(header: Header, name: &str) -> Result<Scenario, InputError> {
    let damaged = |cause: String| InputError::new(name, format!("cannot be played: {cause}"));
    let settings = Settings::from_tree(&header.settings).map_err(|fault| damaged(fault.to_string()))?;
    let mut grid = Grid::parse(&header.rows).map_err(|error| damaged(error.to_string()))?;
    grid.add_fixtures(header.fixtures).map_err(|error| damaged(error.to_string()))?;
    let built_in = LevelRequest::new(&header.level, settings.seed.unwrap_or_default());
    let original = is_built_in(&header.level).then(|| Level::load(&built_in).ok()).flatten();
    let plain = header.enemies.into_iter().map(|(kind, at)| Marker { kind, at, ..default() });
    let (art, decor) = original.filter(|it| it.grid == grid).map(|it| (it.art, it.decor)).unwrap_or_default();
    let level = Level {
        art,
        decor,
        objectives: header.objectives,
        start: Some(header.start),
        markers: plain.chain(header.markers).collect(),
        chests: header.chests,
        entrances: header.entrances,
        keys: header.keys,
        ..Level::bare(&header.level, grid)
    };
    let of_markers = level.markers.iter().flat_map(|marker| marker.beat.iter().chain([&marker.at]));
    let is_outside = |&at: &Vec2| level.grid.index(Grid::cell_at(at)).is_none();
    if of_markers
        .chain(&level.chests)
        .chain(&level.entrances)
        .chain(level.keys.iter().map(|(_, at)| at))
        .any(is_outside)
    {
        return Err(damaged("its level places something outside itself".into()));
    }
    Scenario::new(&SettingsFile::from(settings), level).map_err(|error| damaged(error.to_string()))
}

struct Blocks<'a> {
    name: &'a str,
    rest: &'a [u8],
    file_size: usize,
    /// Where the zeros that the file ends in begin.
    zeros_from: usize,
    /// Where the block being read begins.
    offset: usize,
    /// How many more bytes may be unpacked.
    room: u64,
}

impl Blocks<'_> {
    /// The next block's content, or `None` where the file stops.
    fn next(&mut self) -> Result<Option<Vec<u8>>, InputError> {
        self.offset = self.file_size - self.rest.len();
        let Some((head, body)) = self.rest.split_first_chunk::<12>() else {
            return Ok(None);
        };
        let [length, length_crc, crc] =
            [0, 4, 8].map(|at| u32::from_le_bytes([0, 1, 2, 3].map(|byte| head[at + byte])));
        if crc32fast::hash(&head[..4]) != length_crc {
            return self.failed(8, "a block's length fails its check");
        }
        let Some((packed, rest)) = body.split_at_checked(length as usize) else {
            return Ok(None);
        };
        if crc32fast::hash(packed) != crc {
            return self.failed(head.len() + packed.len(), "a block fails its check");
        }
        let content = inflate(packed, self.room + 1).map_err(|error| self.damaged(error))?;
        let too_large =
            || InputError::new(self.name, format!("unpacks to more than the limit of {} MiB", SIZE_LIMIT / MIB));
        self.room = self.room.checked_sub(content.len() as u64).ok_or_else(too_large)?;
        self.rest = rest;
        Ok(Some(content))
    }

    /// The block's first `length` bytes fail a check. If they run into the zeros, the file stops here.
    fn failed(&self, length: usize, cause: &str) -> Result<Option<Vec<u8>>, InputError> {
        if self.offset + length > self.zeros_from { Ok(None) } else { Err(self.damaged(cause)) }
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> InputError {
        InputError::new(self.name, format!("the replay is damaged: {cause}")).at(format!("byte {}", self.offset))
    }
}
