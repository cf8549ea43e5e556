//! `--report`: one page that needs no script and no other file.

use std::collections::BTreeMap;

use super::{
    charts::{clock, colour, harm_map, mean_hurts, survival_curves, swatch},
    results::{Results, Sample},
    run::{MAPPED_SEEDS, Run},
};
use crate::{ai::world::Grid, game::rules::Outcome};

pub(super) fn render(results: &Results) -> String {
    let samples = &results.samples;
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sweep report</title>
<style>
{style}</style>
</head>
<body>
<h1>Sweep report</h1>
<p class="note">{heading} Made by {package} {version}.</p>
{verdicts}
{totals}
{caveats}
<h2>Survival</h2>
<p class="note">The share of runs in which the player is still alive, by minutes and seconds.</p>
<div class="card">{curves}{legend}</div>
<h2>Where the player was hurt and died</h2>
{maps}
<div class="columns">
<section><h2>Damage taken, by enemy kind</h2>{taken}</section>
<section><h2>Damage dealt, by weapon</h2>{dealt}</section>
</div>
<h2>Replay any run</h2>
<p class="note">Run a command in the folder where the sweep ran, with the same files. To watch, add
<code>--record run.replay</code> to it and open that file with the <code>replay</code> command.</p>
{runs}
</body>
</html>
"#,
        style = include_str!("page.css"),
        heading = escape(&results.heading()),
        package = env!("CARGO_PKG_NAME"),
        version = env!("CARGO_PKG_VERSION"),
        verdicts = verdicts(samples),
        totals = totals(samples),
        caveats =
            results.caveats().iter().map(|text| format!(r#"<p class="note">{}</p>"#, escape(text))).collect::<String>(),
        legend = legend(samples),
        curves = survival_curves(samples),
        maps = maps(samples),
        taken = damage(samples, "damage_taken"),
        dealt = damage(samples, "damage_dealt"),
        runs = (0..samples.len()).map(|index| run_list(results, index)).collect::<String>(),
    )
}

/// Safe between tags and inside double quotes.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn label(samples: &[Sample], index: usize) -> String {
    format!(r#"<span class="name">{}{}</span>"#, swatch(index), escape(&samples[index].variant.name))
}

fn legend(samples: &[Sample]) -> String {
    let entries: String = (0..samples.len()).map(|index| format!("<li>{}</li>", label(samples, index))).collect();
    format!(r#"<ul class="legend">{entries}</ul>"#)
}

fn verdicts(samples: &[Sample]) -> String {
    let card = |(index, sample): (usize, &Sample)| {
        let difference = sample.difference.as_ref()?;
        let measures = difference.measures().map(|(measure, figures)| format!("<li><b>{measure}</b> {figures}</li>"));
        Some(format!(
            r#"<div class="card verdict{}"><div>{} against {}</div><p>{}</p><ul class="legend">{}</ul></div>"#,
            if difference.differs() { " clear" } else { "" },
            label(samples, index),
            label(samples, 0),
            difference.verdict(),
            measures.concat(),
        ))
    };
    samples.iter().enumerate().filter_map(card).collect()
}

fn totals(samples: &[Sample]) -> String {
    let row = |(index, sample): (usize, &Sample)| {
        let (name, wins, deaths) = (label(samples, index), sample.win_rate(), sample.count(Outcome::Died));
        format!("<tr><td>{name}</td><td>{:.1} s</td><td>{wins}</td><td>{deaths}</td></tr>\n", sample.mean_seconds())
    };
    format!(
        r#"<div class="card"><table><tr><th>Variant</th><th>Mean survival</th><th>Wins</th><th>Deaths</th></tr>{}</table></div>"#,
        samples.iter().enumerate().map(row).collect::<String>()
    )
}

fn maps(samples: &[Sample]) -> String {
    // Runs can share a map only if they shared a level.
    let mut panels: Vec<(String, &Grid, &[Run])> = Vec::new();
    for (index, Sample { variant, runs, .. }) in samples.iter().enumerate() {
        let is_by_seed = variant.level_differs_by_seed();
        for runs in runs.chunks(if is_by_seed { 1 } else { runs.len() }) {
            let Some(grid) = &runs[0].grid else { break };
            let seeds = if is_by_seed { format!("seed {}", runs[0].seed) } else { "all seeds".into() };
            let level = escape(variant.level_name());
            panels.push((
                format!(r#"{}<br><span class="note">{level}, {seeds}</span>"#, label(samples, index)),
                grid,
                runs,
            ));
        }
    }
    let worst = panels.iter().flat_map(|(.., runs)| mean_hurts(runs).into_values()).fold(0.0, f32::max);
    let mut note = match worst > 0.0 {
        true => format!(
            "A disc's area is the health lost in that cell, up to {worst:.1} hit points a run. A cross is a death."
        ),
        false => "The player was never hurt in these runs.".into(),
    };
    let is_by_seed = samples.iter().any(|sample| sample.variant.level_differs_by_seed());
    if is_by_seed {
        note +=
            &format!(" A generated level differs by seed, so up to {MAPPED_SEEDS} seeds are drawn, each on its own.");
    }
    let figure = |(caption, grid, runs): &(String, &Grid, &[Run])| {
        format!("<figure class=\"card\"><figcaption>{caption}</figcaption>{}</figure>\n", harm_map(grid, runs, worst))
    };
    let (class, figures) =
        (if panels.len().is_multiple_of(3) { "columns narrow" } else { "columns" }, panels.iter().map(figure));
    format!(r#"<p class="note">{note}</p><div class="{class}">{}</div>"#, figures.collect::<String>())
}

/// A bar for each variant under each name in the summaries' `key`, the largest first.
fn damage(samples: &[Sample], key: &str) -> String {
    let mut means: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    for (index, sample) in samples.iter().enumerate() {
        for (name, amount) in sample.runs.iter().flat_map(|run| run.amounts(key)) {
            means.entry(name).or_insert_with(|| vec![0.0; samples.len()])[index] += amount / sample.runs.len() as f64;
        }
    }
    if means.is_empty() {
        return r#"<p class="note">None.</p>"#.into();
    }
    let most = means.values().flatten().copied().fold(f64::MIN_POSITIVE, f64::max);
    let mut means: Vec<_> = means.into_iter().collect();
    means.sort_by(|(_, a), (_, b)| b.iter().sum::<f64>().total_cmp(&a.iter().sum()));
    let bar = |(index, mean): (usize, &f64)| {
        format!(
            r#"<div class="bar" title="{}"><i style="width:{:.1}%;background:{}"></i>{mean:.*}</div>"#,
            escape(&samples[index].variant.name),
            80.0 * mean / most,
            colour(index),
            usize::from(most < 1000.0),
        )
    };
    let row = |(name, means): &(&str, Vec<f64>)| {
        format!(
            "<tr><td>{}</td><td>{}</td></tr>\n",
            escape(name),
            means.iter().enumerate().map(bar).collect::<String>()
        )
    };
    format!(
        r#"<p class="note">Mean hit points a run.</p><div class="card"><table class="bars">{}</table>{}</div>"#,
        means.iter().map(row).collect::<String>(),
        legend(samples)
    )
}

fn run_list(results: &Results, index: usize) -> String {
    let Sample { variant, runs, .. } = &results.samples[index];
    let row = |run: &Run| {
        let cells = [
            run.seed.to_string(),
            run.text("outcome").into(),
            clock(run.seconds as u32),
            run.summary["kills"].to_string(),
            escape(run.text("killer")),
            format!("<samp>{}</samp>", run.text("checksum")),
            format!("<code>{}</code>", escape(&variant.command(results.args, run.seed))),
        ];
        format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"))
    };
    format!(
        r#"<details class="card"{}><summary>{}</summary><table class="runs"><tr><th>Seed</th><th>Outcome</th><th>Time</th><th>Kills</th><th>Killer</th><th>Checksum</th><th>Command</th></tr>
{}</table></details>"#,
        if index == 0 && runs.len() <= 20 { " open" } else { "" },
        label(&results.samples, index),
        runs.iter().map(row).collect::<String>(),
    )
}
