//! A run with no window, one tick for each `App::update`.

use std::path::Path;

use bevy::{app::Plugins, prelude::*};

use super::{GamePlugin, Rewind, Scenario, Session};
use crate::{
    ai::{files::InputError, level::Level, world::Grid},
    game::{
        rules::PlayerInput,
        settings::{Names, SettingsFile},
    },
    platform::engine::run_on_one_thread,
};

impl Scenario {
    /// A headless app at tick 0. Each `App::update` is one tick, which obeys the
    /// [`PlayerInput`] resource.
    pub fn into_app(self) -> App {
        self.start_in(headless_app())
    }

    /// For a scene with plugins of your own. Its settings may name the styles and idle actions that those add.
    ///
    /// ```
    /// # use {bevy::prelude::*, topdown_survival::prelude::*};
    /// fn shy(app: &mut App) {
    ///     app.add_style("shy", Style::new(|_, _: &mut ()| Aim::Stay));
    /// }
    /// let mut app = Scenario::with(shy).parse("kinds.hound.pursuit = 'shy'")?;
    /// app.update();
    /// # Ok::<(), InputError>(())
    /// ```
    pub fn with<M>(plugins: impl Plugins<M>) -> HostedScenario {
        let mut app = headless_app();
        app.add_plugins(plugins);
        HostedScenario { names: Names::of(app.world().resource()), app }
    }

    fn start_in(self, mut app: App) -> App {
        Session::start(app.world_mut(), self, Rewind::FromStart);
        app
    }
}

/// A headless app with your plugins in it, which waits for its scene. From [`Scenario::with`].
#[must_use]
pub struct HostedScenario {
    app: App,
    names: Names,
}

impl HostedScenario {
    /// As [`Scenario::load`], and then [`Scenario::into_app`].
    pub fn load(self, path: impl AsRef<Path>) -> Result<App, InputError> {
        Ok(Scenario::open(&SettingsFile::load_for(path.as_ref(), &self.names)?)?.start_in(self.app))
    }

    /// As [`Scenario::parse`], and then [`Scenario::into_app`].
    pub fn parse(self, settings: &str) -> Result<App, InputError> {
        Ok(Scenario::open(&SettingsFile::parse_for(settings, None, &self.names)?)?.start_in(self.app))
    }

    /// As [`Scenario::on_grid`], and then [`Scenario::into_app`].
    pub fn on_grid(self, grid: Grid, settings: &str) -> Result<App, InputError> {
        let file = SettingsFile::parse_for(settings, None, &self.names)?;
        Ok(Scenario::new(&file, Level::bare("the grid", grid))?.start_in(self.app))
    }
}

/// The rules with no window, one tick for each update. It needs [`Session::start`] first.
pub(crate) fn headless_app() -> App {
    let mut app = App::new();
    app.add_plugins(GamePlugin).add_systems(Update, |world: &mut World| {
        let input = world.resource_mut::<PlayerInput>().take();
        Session::step(world, input);
    });
    // The default executor would start a thread pool whatever the caller asked for.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        run_on_one_thread(schedule);
    }
    app
}
