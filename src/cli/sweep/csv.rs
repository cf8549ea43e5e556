//! `--csv`: a row for each run.

use super::results::Results;

const HEADER: &str =
    "variant,seed,outcome,ticks,seconds,kills,level,damage_taken,damage_dealt,killer,checksum,command\n";

pub(super) fn render(results: &Results) -> String {
    let mut table = HEADER.to_owned();
    for sample in &results.samples {
        for run in &sample.runs {
            let total = |key| format!("{:.2}", run.amounts(key).fold(0.0, |total, (_, amount)| total + amount));
            let row = [
                text_field(&sample.variant.name),
                run.seed.to_string(),
                run.text("outcome").into(),
                run.summary["ticks"].to_string(),
                format!("{:.3}", run.seconds),
                run.summary["kills"].to_string(),
                run.summary["level"].to_string(),
                total("damage_taken"),
                total("damage_dealt"),
                text_field(run.text("killer")),
                run.text("checksum").into(),
                text_field(&sample.variant.command(results.args, run.seed)),
            ];
            table += &(row.join(",") + "\n");
        }
    }
    table
}

/// Quoted as RFC 4180 asks, and behind an apostrophe if a spreadsheet would take it for a formula.
fn text_field(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    // Spreadsheets in some countries split at semicolons.
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_one_field_and_is_never_a_formula() {
        assert_eq!(["hound", "a=-1", "=1+1", " @x"].map(text_field), ["hound", "a=-1", "'=1+1", "' @x"]);
        assert_eq!(text_field("-say \"a,b\""), "\"'-say \"\"a,b\"\"\"");
    }
}
