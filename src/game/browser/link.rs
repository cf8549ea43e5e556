//! The query of a link: `seed`, `level`, `tuning` and `lesson`.

use crate::{
    ai::{
        files::{InputError, excerpt},
        level::{BUILT_IN_LEVELS, is_built_in},
    },
    game::{
        replay::Scenario,
        settings::{Settings, tree},
        view::Lesson,
    },
};

/// Common servers refuse a longer address.
const MAX_LENGTH: usize = 8000;
const LESSONS: [(&str, Lesson); 4] =
    [("vectors", Lesson::Vectors), ("chance", Lesson::Chance), ("chase", Lesson::Chase), ("hide", Lesson::Hide)];

#[derive(Debug, PartialEq)]
pub(super) enum Destination {
    Title,
    Run(Box<Settings>),
    Lesson(Lesson),
}

/// Other keys are passed over, as sites add their own.
pub(super) fn destination_of(query: &str) -> Result<Destination, InputError> {
    let value_of = |key: &str| {
        let pairs = form_urlencoded::parse(query.trim_start_matches('?').as_bytes());
        pairs.filter(|(own, _)| own == key).last().map(|(_, value)| value.trim().to_owned())
    };
    let fault = |key: &str, cause: String| InputError::new("The link", cause).at(format!("`{key}`"));
    let unknown = |key: &str, name: &str, known: &[&str]| {
        fault(key, format!("there is none called `{}`; choose from {}", excerpt(name), known.join(", ")))
    };
    if let Some(name) = value_of("lesson") {
        let lesson = LESSONS.into_iter().find(|(known, _)| name.eq_ignore_ascii_case(known));
        let lesson = lesson.ok_or_else(|| unknown("lesson", &name, &LESSONS.map(|(name, _)| name)))?;
        return Ok(Destination::Lesson(lesson.1));
    }
    let [seed, level, tuning] = ["seed", "level", "tuning"].map(value_of);
    if seed.is_none() && level.is_none() && tuning.is_none() {
        return Ok(Destination::Title);
    }
    let mut settings = Settings::default();
    if let Some(tuning) = tuning {
        let patch = serde_json::from_str(&tuning)
            .map_err(|error| fault("tuning", format!("is cut short or damaged: {error}")))?;
        settings = settings.patched(&patch).map_err(|cause| fault("tuning", cause.to_string()))?;
    }
    if let Some(seed) = seed {
        let cause = || format!("`{}` is not a whole number from 0 to {}", excerpt(&seed), u32::MAX);
        settings.seed = Some(seed.parse().map_err(|_| fault("seed", cause()))?);
    }
    settings.level = level.map_or(settings.level, |level| level.to_lowercase());
    if !is_built_in(&settings.level) {
        return Err(unknown("level", &settings.level, &BUILT_IN_LEVELS.map(|(name, _)| name)));
    }
    Scenario::open(&settings.clone().into()).map_err(|error| fault("tuning", error.to_string()))?;
    Ok(Destination::Run(settings.into()))
}

/// The tuning is a JSON merge patch over the defaults.
pub(super) fn query_of(seed: u32, settings: &Settings) -> Result<String, String> {
    if !is_built_in(&settings.level) {
        return Err("A link can name only a built-in level. Share the map and the saved settings instead".into());
    }
    let standard = Settings { seed: settings.seed, level: settings.level.clone(), ..Settings::default() };
    let tuning = tree::difference(&standard.to_tree(), &settings.to_tree());
    let mut query = form_urlencoded::Serializer::new(String::new());
    query.append_pair("seed", &seed.to_string()).append_pair("level", &settings.level);
    let query = query.extend_pairs(tuning.map(|tuning| ("tuning", tuning.to_string()))).finish();
    Some(query)
        .filter(|query| query.len() <= MAX_LENGTH)
        .ok_or("This tuning is too long for a link. Save it instead".into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_link_opens_the_seed_and_the_tuning_that_it_was_copied_from() {
        let plain = Settings { seed: Some(7), level: "abbey".into(), ..Settings::default() };
        assert_eq!(query_of(7, &plain).unwrap(), "seed=7&level=abbey");
        let patch = json!({
            "idle": { "wait": 0.1 },
            "kinds": { "hound": { "speed": 450 }, "bull": { "like": "brute", "tint": "#c04030" } },
            "weapons": { "crossbow": { "title": "Épée & <b>+1" } },
            "place": [{ "kind": "bull" }],
        });
        for settings in [plain.patched(&patch).unwrap(), plain] {
            let query = format!("?v=3&{}", query_of(7, &settings).unwrap());
            assert_eq!(destination_of(&query), Ok(Destination::Run(settings.into())));
        }
    }

    #[test]
    fn a_lesson_opens_by_name_and_a_sites_own_keys_mean_nothing() {
        assert_eq!(destination_of("?lesson=Chase"), Ok(Destination::Lesson(Lesson::Chase)));
        assert_eq!(["", "?", "?v=1&utm_source=x"].map(destination_of), [const { Ok(Destination::Title) }; 3]);
    }

    #[test]
    fn a_bad_link_names_its_key_and_the_cause() {
        for (query, words) in [
            ("seed=-1", "`seed`: `-1` is not a whole number"),
            ("seed=1&level=../abbey", "`level`: there is none called `../abbey`; choose from citadel, abbey"),
            ("lesson=maths", "vectors, chance, chase"),
            ("tuning={\"idle\":", "`tuning`: is cut short"),
            ("tuning=7", "`tuning`"),
            ("tuning={\"idle\":{\"wiat\":1}}", "did you mean `wait`"),
            ("tuning={\"level\":\"a.map\"}", "`a.map`"),
            ("tuning={\"player\":{\"at\":[50,50]}}", "inside a wall"),
        ] {
            let message = destination_of(query).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }

    #[test]
    fn no_link_is_made_that_would_not_open() {
        let own_map = Settings { level: "room.map".into(), ..Settings::default() };
        let long = Settings { wall_layers: vec!["x".repeat(MAX_LENGTH)], ..Settings::default() };
        assert!(query_of(1, &own_map).is_err() && query_of(1, &long).is_err());
    }
}
