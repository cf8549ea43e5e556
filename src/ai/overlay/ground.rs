//! The overlays that cover the floor.

use bevy::prelude::*;

use super::{
    Framing, believed_in,
    pen::{Fine, Pen},
};
use crate::ai::{
    nav::{Mobility, NavMesh, RouteMap},
    overlay::palette,
    perception::Beliefs,
    sim::Targets,
    world::{Blocks, CELL, Fixture, Grid, cells_in},
};

/// However far a camera zooms out, only this many cells each way round its middle are covered.
const MAX_CELLS_ACROSS: f32 = 96.0;
/// The length of route at which the field's colour has fully cooled, in centimetres.
const FAR_ROUTE: f32 = 2500.0;
/// A search goes this many times as far as it must, so that a camera can move a little without another.
const SPARE_REACH: f32 = 1.25;

pub(super) fn draw_navmesh(mut pen: Pen<Fine>, framing: Res<Framing>, mesh: Res<NavMesh>) {
    let Some(area) = framing.area.filter(|_| framing.overlays.navmesh) else {
        return;
    };
    for [a, b, c] in mesh.triangles_near(framing.overlays.mobility.clearance(), covered(area)) {
        pen.path([a, b, c, a], palette::NAVMESH.faded(0.35));
    }
    let roadmap = mesh.roadmap(framing.overlays.mobility.clearance().on(mesh.grid()));
    roadmap
        .into_iter()
        .flat_map(|roadmap| roadmap.edges_in(covered(area)))
        .for_each(|ends| pen.path(ends, palette::NAVMESH.faded(0.35)));
    mesh.grid().fixtures().for_each(|fixture| draw_fixture(&mut pen, fixture, covered(area)));
}

fn draw_fixture(pen: &mut Pen<Fine>, fixture: &Fixture, shown: Rect) {
    let outline = |Rect { min, max }| [min, min.with_x(max.x), max, min.with_y(max.y), min];
    match fixture {
        Fixture::Obstacle(it) if !it.bounds().inflate(1.0).intersect(shown).is_empty() => {
            let tint = if it.blocks.includes(Blocks::Feet) { palette::BAD } else { palette::SIGHT };
            for [from, to] in it.edges() {
                let side = (to - from).normalize_or_zero().perp() * it.radius;
                [side, -side].into_iter().for_each(|side| pen.path([from + side, to + side], tint));
            }
            it.points.iter().filter(|_| it.radius > 0.0).for_each(|&point| pen.ring(point, it.radius, 24, tint));
        }
        Fixture::Obstacle(_) => {}
        Fixture::Link(it) => {
            pen.arrow(it.from, it.to, CELL * 0.3, palette::GOOD);
            (!it.is_one_way).then(|| pen.arrow(it.to, it.from, CELL * 0.3, palette::GOOD));
        }
        Fixture::Storey(it) => pen.path(outline(it.area), palette::HEARING),
        Fixture::Lock(it) => pen.ring(it.at, CELL * 0.4, 4, palette::CAUTION),
        Fixture::RouteCost(it) => pen.path(outline(it.area), palette::CAUTION),
    }
}

pub(super) fn draw_beliefs(mut pen: Pen<Fine>, framing: Res<Framing>, beliefs: Res<Beliefs>) {
    let Some(area) = framing.area.filter(|_| framing.overlays.beliefs) else {
        return;
    };
    for (cell, likelihood) in beliefs.maps().flat_map(|map| believed_in(map, covered(area))) {
        pen.ring(Grid::centre(cell), CELL * (0.1 + 0.3 * likelihood), 4, palette::BELIEF.faded(0.7));
    }
}

/// The last search, which serves until the level, the body or the goal's cell changes, or the view outgrows it.
pub(super) struct Field {
    question: (u64, Mobility, IVec2),
    reach: f32,
    routes: RouteMap,
}

impl Field {
    fn keep<'a>(kept: &'a mut Option<Self>, mesh: &NavMesh, mobility: Mobility, goal: Vec2, area: Rect) -> &'a Self {
        let question = (mesh.grid().fingerprint(), mobility, Grid::cell_at(goal));
        let needed = 2.0 * (area.size().length() + area.center().distance(goal));
        kept.take_if(|field| field.question != question || field.reach < needed);
        kept.get_or_insert_with(|| {
            let reach = needed * SPARE_REACH;
            Self { question, reach, routes: mesh.routes_to(mobility, Grid::centre(question.2), reach) }
        })
    }
}

pub(super) fn draw_route_field(
    (mut pen, mut kept): (Pen<Fine>, Local<Option<Field>>),
    framing: Res<Framing>,
    (mesh, targets): (Res<NavMesh>, Res<Targets>),
) {
    let Some((area, target)) = framing.area.filter(|_| framing.overlays.route_field).zip(targets.first()) else {
        *kept = None;
        return;
    };
    let routes = &Field::keep(&mut kept, &mesh, framing.overlays.mobility, target.position, covered(area)).routes;
    let floor = mesh.grid().floor_for(framing.overlays.mobility.clearance());
    for centre in cells_in(covered(area).min, covered(area).max).map(|block| floor.centre(block)) {
        if let Some((next, distance)) = routes.next_point(centre).zip(routes.distance(centre)) {
            let farness = (distance / FAR_ROUTE).min(1.0);
            let colour = Color::from(palette::FIELD_NEAR).mix(&palette::FIELD_FAR.into(), farness);
            let half = (next - centre).normalize_or_zero() * CELL * 0.24;
            pen.arrow(centre - half, centre + half, CELL * 0.16, colour.with_alpha(0.6));
        }
    }
}

fn covered(area: Rect) -> Rect {
    Rect::from_center_size(area.center(), area.size().min(Vec2::splat(MAX_CELLS_ACROSS * CELL)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ai::world::CellKind;

    #[test]
    fn the_field_is_searched_again_only_when_its_question_changes() {
        let mut grid = Grid::from_fn(9, 1, |_, _| false);
        let (mesh, mut kept) = (NavMesh::bake(&grid), None);
        let mut ask = |mesh: &NavMesh, x: f32| {
            let field = Field::keep(&mut kept, mesh, default(), Vec2::new(x, 50.0), Rect::new(0.0, 0.0, 900.0, 100.0));
            (field.reach, field.routes.distance(Vec2::new(850.0, 50.0)))
        };
        let first = ask(&mesh, 30.0);
        assert_eq!(first.1, Some(800.0));
        // A new search from there would have another reach.
        assert_eq!(ask(&mesh, 70.0), first);
        assert_eq!(ask(&mesh, 150.0).1, Some(700.0));
        grid.set(IVec2::new(4, 0), CellKind::Wall);
        assert_eq!(ask(&mesh.updated(&grid), 150.0).1, None);
    }
}
