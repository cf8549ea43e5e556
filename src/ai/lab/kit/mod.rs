//! The look and the small parts that the lab and the game's own tabs share.

mod charts;
mod lens;
mod text;
mod theme;

pub(crate) use charts::{meter, share_chart, weight_bar};
pub(crate) use lens::{Lens, arrow};
pub(crate) use text::{chip, clock_time, code, heading, key_line, note, path_row, state_chip, tag};
pub(crate) use theme::{add_symbols, restyle};
