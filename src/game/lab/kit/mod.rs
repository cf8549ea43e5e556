//! The look and the small parts that the panel and the lessons share.

mod charts;
mod lens;
mod text;
mod theme;

pub(super) use charts::{meter, share_chart, weight_bar};
pub(super) use lens::{Lens, arrow};
pub(super) use text::{chip, clock_time, code, heading, key_line, note, path_row, state_chip, tag};
pub(super) use theme::plugin;
