//! A keyframe as a replay stores it: deflated JSON with every key named.
//! The enemies go by column, which packs to a fraction of the size.

use std::collections::BTreeMap;

use serde::{
    Deserialize, Deserializer, Serializer,
    de::{Error, value::MapDeserializer},
    ser::SerializeMap,
};
use serde_json::Value;

use super::{
    Keyframe,
    format::{SIZE_LIMIT, deflate, inflate},
};
use crate::game::{
    rules::{MAX_ENEMIES, Place},
    settings::check_moment,
};

const SHARED_BEAT: &str = "beat_of_row";

impl Keyframe {
    pub(super) fn pack(&self) -> Vec<u8> {
        deflate(&serde_json::to_vec(self).expect("a keyframe serialises"))
    }

    /// A key that this game does not know is passed over.
    pub(super) fn unpack(bytes: &[u8]) -> Result<Self, String> {
        let text = inflate(bytes, SIZE_LIMIT).map_err(|error| error.to_string())?;
        let keyframe: Self = serde_json::from_slice(&text).map_err(|error| error.to_string())?;
        check_moment(keyframe.at, &keyframe.moment, &keyframe.place).map_err(|fault| fault.to_string())?;
        Ok(keyframe)
    }
}

/// For each key of `[[place]]`, its value for each enemy, or null for the default.
pub(super) fn write_columns<S: Serializer>(places: &[Place], serializer: S) -> Result<S::Ok, S::Error> {
    let mut columns = serializer.serialize_map(None)?;
    // Going through a tree would cost a frame. A key that is missing here fails to compile.
    macro_rules! write_each {
        ($($key:ident)+) => {
            let Place { beat: _, $($key),+ } = Place::default();
            $(
                let cells = column(places, |place| &place.$key, &$key);
                if !cells.is_empty() {
                    columns.serialize_entry(stringify!($key), &cells)?;
                }
            )+
        };
    }
    write_each! {
        kind count id at alert facing go_to next_stop elite health max_health
        state target goal busy_for halted_for using aim lands_in cooldowns faction ready_in from_wave draws
        formation squad asleep slow slow_for
    }
    write_beats(places, &mut columns)?;
    columns.end()
}

/// A beat stands once, with the first enemy that walks it. The others name that one's row.
fn write_beats<M: SerializeMap>(places: &[Place], columns: &mut M) -> Result<(), M::Error> {
    let (mut first_rows, mut beats, mut shared) = (BTreeMap::new(), Vec::new(), Vec::new());
    let length = places.iter().rposition(|place| !place.beat.is_empty()).map_or(0, |last| last + 1);
    for (row, place) in places[..length].iter().enumerate() {
        let first = place.beat_key().map(|key| *first_rows.entry(key).or_insert(row));
        beats.push((first == Some(row)).then_some(&place.beat));
        shared.push(first.filter(|&first| first != row));
    }
    if length > 0 {
        columns.serialize_entry("beat", &beats)?;
        columns.serialize_entry(SHARED_BEAT, &shared)?;
    }
    Ok(())
}

/// It stops after its last value.
fn column<'a, T: PartialEq>(places: &'a [Place], cell: fn(&Place) -> &T, default: &T) -> Vec<Option<&'a T>> {
    let length = places.iter().rposition(|place| cell(place) != default).map_or(0, |last| last + 1);
    places[..length].iter().map(|place| Some(cell(place)).filter(|&value| value != default)).collect()
}

pub(super) fn read_columns<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Place>, D::Error> {
    let columns = BTreeMap::<String, Vec<Value>>::deserialize(deserializer)?;
    let rows = columns.values().map(Vec::len).max().unwrap_or(0);
    if rows > MAX_ENEMIES as usize {
        return Err(Error::custom(format!("it has {rows} enemies, and the limit is {MAX_ENEMIES}")));
    }
    let place_in = |row: usize| {
        let cells = columns.iter().filter_map(|(key, column)| Some((key.as_str(), column.get(row)?)));
        Place::deserialize(MapDeserializer::new(cells.filter(|(_, value)| !value.is_null()))).map_err(Error::custom)
    };
    let mut places: Vec<Place> = (0..rows).map(place_in).collect::<Result<_, _>>()?;
    for (row, first) in columns.get(SHARED_BEAT).into_iter().flatten().enumerate().filter(|(_, it)| !it.is_null()) {
        let first = usize::deserialize(first).ok().and_then(|first| places.get(first));
        places[row].beat = first.ok_or_else(|| Error::custom(format!("`{SHARED_BEAT}` names no row")))?.beat.clone();
    }
    Ok(places)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unpack(text: &str) -> Result<Keyframe, String> {
        Keyframe::unpack(&deflate(text.as_bytes()))
    }

    #[test]
    fn a_missing_key_has_its_default_and_an_unknown_one_is_passed_over() {
        let text = r#"{"moment": {"kills": 3, "mana": 9}, "weather": 1,
            "enemies": {"kind": ["bat", "dragon"], "health": [2.5], "wings": [null, 2]}}"#;
        let Keyframe { moment, place, .. } = unpack(text).unwrap();
        let of_kind = |kind: &str| Place { kind: kind.into(), ..Place::default() };
        assert_eq!((moment.kills, moment.level), (3, None));
        assert_eq!(place, [Place { health: Some(2.5), ..of_kind("bat") }, of_kind("dragon")]);
    }

    #[test]
    fn a_shared_beat_is_packed_once_and_comes_back_shared() {
        let stops: Vec<[u32; 2]> = (0..500).map(|stop| [4050 + stop % 23, 2950 + stop / 23]).collect();
        let packed = [1, 200].map(|count| {
            let scene = format!(
                "waves.enabled = false\n[[place]]\nkind = 'bat'\ncount = {count}\nbeat = {stops:?}\nnext_stop = 507"
            );
            let keyframe = Keyframe::of(crate::Scenario::parse(&scene).unwrap().into_app().world_mut());
            let again = Keyframe::unpack(&keyframe.pack()).unwrap();
            assert!(again == keyframe && again.place.len() == count);
            assert!(
                again.place.iter().all(|place| (place.beat_key(), place.next_stop) == (again.place[0].beat_key(), 7))
            );
            inflate(&keyframe.pack(), SIZE_LIMIT).unwrap().len()
        });
        assert!(packed[1] < 5 * packed[0], "{packed:?}");
        assert!(unpack(r#"{"enemies": {"kind": ["bat"], "beat_of_row": [1]}}"#).unwrap_err().contains("no row"));
    }

    #[test]
    fn a_value_out_of_range_is_named() {
        assert!(unpack(r#"{"moment": {"level": 0}}"#).unwrap_err().contains("moment.level"));
        assert!(unpack(r#"{"enemies": {"kind": ["bat"], "id": [4000000000]}}"#).unwrap_err().contains("place.id"));
    }
}
