//! Styles, idle actions and decisions of the host's own.

use std::sync::{Arc, Mutex};

use EnemyState::*;

use super::host::*;

#[test]
fn a_style_remembers_for_each_enemy_across_changes_of_state() {
    let mut host = Host::on(open_floor(12, 9));
    let offset = Vec2::Y * 100.0;
    let homing = move |chase: &Chase, home: &mut Option<Vec2>| Aim::GoTo(*home.get_or_insert(chase.position) + offset);
    host.app.add_style("homing", Style::new(homing));
    host.define("pigeon", |kind| kind.pursuit = "homing".into());
    host.player(at(1150.0, 50.0));
    let pigeons = [at(150.0, 150.0), at(550.0, 450.0)].map(|start| (host.hunter("pigeon", start), start));
    host.run(1.0);
    host.command(|commands| pigeons.map(|(pigeon, _)| commands.entity(pigeon).stun(0.5).push(Vec2::X * 200.0).id()));
    host.run(3.0);
    assert!(pigeons.iter().all(|&(pigeon, start)| host.position(pigeon).distance(start + offset) < 0.1));
}

#[test]
fn a_style_knows_the_walls_and_its_neighbours() {
    let mut host = Host::on(Grid::parse("....#..").unwrap());
    let seen = Arc::new(Mutex::new(None));
    let report = seen.clone();
    let curious = move |chase: &Chase, _: &mut ()| {
        let around = chase.around;
        let others = around
            .neighbours(700.0)
            .into_iter()
            .map(|other| (around.kind_of(&other).map(String::from), around.is_hostile(&other)));
        *report.lock().unwrap() = Some((around.can_walk_to(chase.prey_position), others.collect::<Vec<_>>()));
        Aim::Stay
    };
    host.app.add_style("curious", Style::new(curious));
    host.define("cat", |kind| kind.pursuit = "curious".into());
    host.player(at(650.0, 50.0));
    host.hunter("cat", at(50.0, 50.0));
    host.enemy_with("crab", at(250.0, 50.0), Order::hold().ignoring_targets());
    host.run(0.5);
    assert_eq!(*seen.lock().unwrap(), Some((false, vec![(Some("crab".into()), false), (None, true)])));
}

#[test]
fn fleeing_and_learning_are_declared_and_owe_nothing_to_a_name() {
    let outcome = |name: &str, declare: fn(Style) -> Style| {
        let mut host = Host::on(open_floor(20, 9));
        let style =
            |chase: &Chase, _: &mut ()| Aim::GoTo(at(if chase.forecast().is_empty() { 50.0 } else { 250.0 }, 850.0));
        host.app.add_style(name, declare(Style::new(style)));
        host.define("probe", |kind| kind.pursuit = name.into());
        host.player(at(1050.0, 50.0));
        let probe = host.hunter("probe", at(550.0, 450.0));
        host.run(3.0);
        (host.state(probe), host.position(probe).x.round())
    };
    assert_eq!(outcome("evade", |style| style), (Pursue, 50.0));
    assert_eq!(outcome("intercept_learned", |style| style), (Pursue, 50.0));
    assert_eq!(outcome("mine", Style::fleeing), (Flee, 50.0));
    assert_eq!(outcome("mine", Style::learning), (Pursue, 250.0));
}

#[test]
fn each_kind_rolls_against_its_own_weights() {
    let mut host = Host::on(open_floor(20, 20));
    host.define("owl", |kind| kind.idle = weights([("wait", 0.0), ("short_patrol", 0.0)]));
    let (owl, _) = (host.enemy("owl", at(550.0, 550.0)), host.enemy("hound", at(1550.0, 1550.0)));
    host.run(30.0);
    let (owls, hounds): (Vec<_>, Vec<_>) =
        host.heard::<StateChanged>().into_iter().partition(|change| change.entity == owl);
    assert!(owls.len() > 10 && owls.iter().all(|change| change.to == LookAround));
    assert!(hounds.iter().any(|change| change.to == Wait));
}

#[test]
fn an_idle_action_walks_remembers_ends_and_gives_way_to_a_hunt() {
    let mut host = Host::on(Grid::from_fn(9, 5, |x, y| x == 3 && y > 0));
    let wells = [at(550.0, 450.0), at(50.0, 450.0)];
    host.app.add_idle_action("drink", 0.0, move |idler: &mut Idler, drinks: &mut usize| {
        *drinks += usize::from(idler.has_arrived);
        if idler.has_arrived { IdleStep::Done } else { IdleStep::WalkTo(wells[*drinks % 2]) }
    });
    host.define("camel", |kind| {
        kind.idle = weights([("drink", 1.0), ("wait", 0.0), ("look_around", 0.0), ("short_patrol", 0.0)])
    });
    let camel = host.enemy("camel", at(50.0, 50.0));
    for well in [wells[0], wells[1], wells[0]] {
        assert!(host.run_until(12.0, |host| host.position(camel).distance(well) <= 1.0), "{well}");
    }
    let brain = host.get::<Brain>(camel);
    assert_eq!(
        (host.world().resource::<Behaviours>().idle_action_of(&brain), brain.state()),
        (Some("drink"), IdleAction)
    );
    assert_eq!(host.changes().len(), 3);
    let player = host.player(at(750.0, 450.0));
    assert!(host.run_until(2.0, |host| host.is_attacking(camel, player)));
}

#[test]
fn a_decision_reads_the_hosts_world_and_outranks_the_machine() {
    #[derive(Resource)]
    struct Mood(Option<Verdict>);
    let mut host = Host::on(open_floor(30, 9));
    host.app.insert_resource(Mood(None)).add_decision("mood", |situation: &Situation, _: &mut ()| {
        situation.world.resource::<Mood>().0.filter(|_| situation.target.is_some())
    });
    host.player(at(1550.0, 450.0));
    let hound = host.hunter("hound", at(50.0, 450.0));
    host.run(0.2);
    let mut after = |mood: Option<Verdict>, health: f32| {
        host.world().get_mut::<Health>(hound).unwrap().current = health;
        host.app.insert_resource(Mood(mood));
        host.run(1.0);
        (host.state(hound), host.get::<Brain>(hound).reason(), host.position(hound))
    };
    assert!(matches!(after(Some(Verdict::Flee), 14.0), (Flee, Reason::Decided, _)));
    assert!(matches!(after(Some(Verdict::Fight), 1.0), (Pursue, Reason::Rallied, _)));
    assert!(matches!(after(None, 1.0), (Flee, Reason::Hurt, _)));
    assert!(after(Some(Verdict::Ignore), 14.0).0.is_idle());
    let shrine = Some(Verdict::GoTo(at(450.0, 750.0)));
    assert_eq!([(); 4].map(|()| after(shrine, 14.0))[3], (Directed, Reason::Decided, at(450.0, 750.0)));
    assert!(matches!(after(None, 14.0), (Pursue, Reason::Alert, _)));
}

#[test]
fn a_decision_remembers_and_the_first_verdict_wins() {
    let mut host = Host::on(open_floor(30, 3));
    // Twelve looks take just under a second.
    let slow_on_the_uptake = |situation: &Situation, looks: &mut u32| {
        *looks += u32::from(situation.target.is_some());
        (*looks <= 12).then_some(Verdict::Ignore)
    };
    host.app.add_decision("slow", slow_on_the_uptake).add_decision("coward", |_, _: &mut ()| Some(Verdict::Flee));
    host.player(at(1550.0, 150.0));
    host.define("owl", |kind| kind.view_angle = 360.0);
    let owl = host.enemy("owl", at(1250.0, 150.0));
    assert!(!host.run_until(0.9, |host| !host.state(owl).is_idle()));
    assert!(host.run_until(0.2, |host| host.state(owl) == Flee));
}
