use fastrand::Rng;

use super::memory::{Memory, Note, Plan, Progress};
use super::referee::{Referee, lively_stones};
use super::zone::Zone;
use super::{NO_LIMIT, ThreatSearch, Verdict};
use crate::game::{Cell, CellSet, Game, Side};
use crate::limits::{Limits, Monitor};
use crate::proof::{Token, Tree};
use crate::search::board::wide::Role::{Attacker, Defender};
use crate::search::board::wide::{Layout, ThreatBoard};
use crate::search::cache::Growth;
use crate::search::threads::abdada::{Meter, Team};
use crate::testing::{game, random_position};
use crate::{Distance, Outcome, Question, Solver};

fn memory() -> Memory {
    let mut memory = Memory::new();
    memory.notes.grow_to(1 << 15, Growth::default());
    memory.wins.grow_to(1 << 16, Growth::default());
    memory.predictions.grow_to(1 << 15, Growth::default());
    memory
}

/// Boards with their k and rules, and the attacker.
type Games = &'static [(&'static str, usize, &'static str, Side)];

const ORDINARY: Games = &[
    ("5x5", 4, "", Side::X),
    ("6x5", 4, "", Side::X),
    ("6x6", 4, "", Side::X),
    ("5x4", 4, "torus", Side::X),
    ("4x4x2", 4, "", Side::X),
];
const EXACT: Games = &[
    ("7x6", 4, "exact", Side::X),
    ("6x5", 4, "exact torus", Side::X),
];
const CARO: Games = &[
    ("7x6", 4, "caro", Side::X),
    ("7x7", 4, "caro exact", Side::X),
    ("6x5", 4, "caro torus", Side::X),
];
const RENJU_X: Games = &[("8x7", 5, "renju", Side::X), ("9x7", 5, "renju", Side::X)];
const RENJU_O: Games = &[("8x7", 5, "renju", Side::O), ("9x7", 5, "renju", Side::O)];

/// Calls `check` with each win that the search finds on random boards, until it has said `times` times
/// that the win was of use.
fn until_fired(
    games: Games,
    times: usize,
    mut check: impl FnMut(&mut ThreatSearch, Zone, &mut Referee, &mut Rng) -> bool,
) {
    let (mut rng, monitor) = (Rng::with_seed(times as u64), Monitor::default());
    let layout = |&(board, k, rules, side)| (Layout::of(&game(board, k, rules)).unwrap(), side);
    let (layouts, mut fired) = (Vec::from_iter(games.iter().map(layout)), 0);
    for &(ref layout, side) in layouts.iter().cycle().take(200_000 * times.div_ceil(100)) {
        let Some(stones) = lively_stones(&layout.game, side, &mut rng) else {
            continue;
        };
        let (team, memory) = (Team::new(Limits::start(&monitor, None), 0, 1), memory());
        let mut meter = Meter::new(&team, 64);
        let mut search =
            ThreatSearch::new(ThreatBoard::new(layout, side, stones), &memory, &mut meter);
        if let Some(win) = search.attack(NO_LIMIT, None).unwrap().won() {
            let mut referee = Referee::new(&layout.game, side);
            assert!(!search.board.forbids(Attacker, win.cell));
            assert!(
                referee.attacker_wins([stones[0].with(win.cell), stones[1]], false),
                "{stones:?}"
            );
            fired += usize::from(check(&mut search, win.zone, &mut referee, &mut rng));
            if fired == times {
                return;
            }
        }
    }
    panic!("only {fired} wins were of use");
}

/// Every set of up to two free cells.
fn extras(free: CellSet) -> impl Iterator<Item = CellSet> {
    let pairs = free.cells().flat_map(move |a| {
        free.cells()
            .filter(move |&b| a <= b)
            .map(move |b| CellSet::of(a).with(b))
    });
    pairs.chain([CellSet::EMPTY])
}

/// Checks a zone's claim, and returns the most extra stones that it bears.
fn assert_zone(board: &ThreatBoard, zone: Zone, referee: &mut Referee) -> usize {
    let [ours, theirs] = board.stones;
    let borne = extras(board.free)
        .filter(|extra| !extra.meets(zone.near) && (*extra & zone.far).len() <= 1);
    let check = |extra: CellSet| {
        assert!(
            referee.attacker_wins([ours, theirs | extra], true),
            "{:?} {extra:?}",
            board.stones
        );
        extra.len()
    };
    borne.map(check).max().unwrap_or(0)
}

#[test]
fn a_forcing_sequence_wins_against_any_two_stones_that_its_zone_bears() {
    until_fired(ORDINARY, 60, |search, zone, referee, _| {
        assert_zone(&search.board, zone, referee) == 2
    });
}

#[test]
fn a_win_by_threes_stands_against_any_stone_outside_its_zone() {
    until_fired(ORDINARY, 25, |search, zone, referee, _| {
        !zone.bears_two_stones() && assert_zone(&search.board, zone, referee) == 1
    });
}

/// Df-pn wins these small positions before a plan is made, so each move is carried out as one.
#[test]
fn a_plan_is_carried_out_only_if_its_move_wins() {
    let mut refused = 0;
    until_fired(ORDINARY, 30, |search, _, referee, _| {
        let ([ours, theirs], mut carried) = (search.board.stones, 0);
        for cell in search.board.free.cells() {
            search.board.make(Attacker, cell);
            let is_won = search.carry_out(1e6).unwrap().won().is_some();
            search.board.unmake();
            let wins = referee.attacker_wins([ours.with(cell), theirs], false);
            assert!(wins || !is_won, "{ours:?} {theirs:?} {cell:?}");
            carried += usize::from(is_won);
            refused += usize::from(!wins);
        }
        carried > 1
    });
    assert!(refused > 30, "{refused}");
}

#[test]
fn mcts_favours_a_move_that_wins() {
    let (mut right, mut by_chance, mut rng) = (0, 0, Rng::with_seed(1));
    until_fired(ORDINARY, 20, |search, zone, referee, _| {
        if zone.bears_two_stones() {
            return false;
        }
        let ([ours, theirs], memory) = (search.board.stones, memory());
        let layout = search.board.layout;
        let mut fresh = ThreatSearch::new(
            ThreatBoard::new(layout, Side::X, [ours, theirs]),
            &memory,
            search.meter,
        );
        let plan = fresh.replan(0.0, 2000.0).unwrap().unwrap();
        let free = CellSet::below(layout.game.shape().cell_count()) - ours - theirs;
        let any = rng.choice(Vec::from_iter(free.cells())).unwrap();
        for (count, cell) in [(&mut right, plan.cell), (&mut by_chance, any)] {
            *count += usize::from(referee.attacker_wins([ours.with(cell), theirs], false));
        }
        true
    });
    assert!(right > by_chance + 5, "{right} against {by_chance}");
}

#[test]
fn a_plan_is_recalled_beside_its_positions_note() {
    let (memory, cell) = (memory(), Cell::new(511));
    let (effort, value) = (3e9, 41.5);
    memory.note_progress(7, Progress::default(), 1);
    memory.note_plan(
        7,
        Plan {
            cell,
            effort,
            value,
        },
    );
    let plan = memory.plan(7).unwrap();
    assert_eq!((plan.cell, plan.value), (cell, value));
    assert!((plan.effort / effort - 1.0).abs() < 0.05, "{plan:?}");
    assert_eq!(memory.note(7), Some(Note::Open(Progress::default())));
    assert_eq!(memory.plan(!7), None);
}

/// Simulation and symmetry need more room than plain minimax can search, so the other methods judge these.
#[test]
fn wins_without_a_zone_agree_with_the_other_searches() {
    let (mut rng, monitor, mut fired) = (Rng::with_seed(1), Monitor::default(), 0);
    let layout = Layout::of(&game("7x6", 4, "")).unwrap();
    for round in 0..40 {
        let position = random_position(&mut rng, &layout.game, 42 - round % 5);
        let stones = [position.turn(), !position.turn()].map(|side| position.stones(side));
        let (team, memory) = (
            Team::new(Limits::start(&monitor, None).until(20_000), 0, 1),
            memory(),
        );
        let mut meter = Meter::new(&team, 64);
        let verdict = ThreatSearch::new(
            ThreatBoard::new(&layout, Side::X, stones),
            &memory,
            &mut meter,
        )
        .attack(NO_LIMIT, None);
        if let Some(win) = verdict.ok().and_then(Verdict::won) {
            let question = Question::default().distance(Distance::Off);
            let solution = Solver::new()
                .threads(1)
                .ask(&position.after(win.cell).unwrap(), question)
                .unwrap();
            assert_eq!(
                solution.value.result(),
                Some(Outcome::Win(position.turn())),
                "{position:?}"
            );
            fired += usize::from(!win.zone.bears_one_stone());
        }
    }
    assert!(fired >= 5, "{fired}");
}

/// The stones of the defender with a few added, and with one of those given taken away.
fn variations(free: CellSet, theirs: CellSet, rng: &mut Rng) -> Vec<CellSet> {
    let mut variations = Vec::from_iter(extras(free).map(|extra| theirs | extra));
    for missing in theirs.cells() {
        let extra = rng
            .choice(Vec::from_iter(free.cells()))
            .filter(|_| rng.bool());
        variations.push(theirs.without(missing) | extra.into_iter().collect());
    }
    variations
}

/// Checks a win's tree and zone against more stones and fewer. Says whether the rule has changed the
/// zone, which is so if the ordinary rules would refuse the tree or allow it more.
fn assert_tree(search: &mut ThreatSearch, referee: &mut Referee, rng: &mut Rng) -> bool {
    let Some((tree, zone)) = search.tree(&mut None).unwrap() else {
        return false;
    };
    let (game, side) = (&search.board.layout.game, search.board.attacker);
    let ordinary = Game::new(game.shape(), game.k(), game.rules().without_flanks()).unwrap();
    let (plain, mut matters) = (Tree::new(search.board.stones, tree.tokens.clone()), false);
    for theirs in variations(search.board.free, tree.theirs, rng) {
        let (extra, missing) = (theirs - tree.theirs, tree.theirs - theirs);
        let is_borne = tree.bears(game, side, theirs);
        let is_claimed = !(extra | missing).meets(zone.near) && (extra & zone.far).len() <= 1;
        assert!(is_borne || !is_claimed, "{tree:?} {theirs:?}");
        assert!(
            !is_borne || referee.attacker_wins([tree.ours, theirs], true),
            "{tree:?} {theirs:?}"
        );
        matters |= is_borne != plain.bears(&ordinary, side, theirs);
    }
    matters
}

#[test]
fn zones_hold_where_flanks_and_forbidden_moves_matter() {
    for games in [EXACT, CARO, RENJU_X, RENJU_O] {
        until_fired(games, 20, |search, zone, referee, rng| {
            assert_zone(&search.board, zone, referee);
            assert_tree(search, referee, rng)
        });
    }
}

/// Whatever is changed in a tree, the checker passes it only for positions that it wins.
#[test]
fn no_forged_tree_gets_a_false_zone() {
    for (games, wins) in [
        (ORDINARY, 24),
        (EXACT, 8),
        (CARO, 8),
        (RENJU_X, 8),
        (RENJU_O, 8),
    ] {
        let (mut refused, mut passed) = (0, 0);
        until_fired(games, wins, |search, zone, referee, rng| {
            let (game, side) = (&search.board.layout.game, search.board.attacker);
            let is_deep = !zone.bears_two_stones() || game.rules().has_flanks();
            let Some((tree, _)) = search.tree(&mut None).unwrap().filter(|_| is_deep) else {
                return false;
            };
            assert!(tree.bears(game, side, tree.theirs));
            for _ in 0..40 {
                let forged = forge(&tree, game, rng);
                let free = referee.cells - forged.ours - forged.theirs;
                let mut tried = variations(free, forged.theirs, rng);
                // The referee's work grows with each stone that is missing.
                tried.retain(|&theirs| forged.theirs.is_within(theirs) || rng.usize(..16) == 0);
                for theirs in tried.into_iter().filter(|&t| forged.bears(game, side, t)) {
                    assert!(
                        referee.attacker_wins([forged.ours, theirs], true),
                        "{forged:?} {theirs:?}"
                    );
                }
                let is_passed = forged.bears(game, side, forged.theirs);
                (passed, refused) = (
                    passed + usize::from(is_passed),
                    refused + usize::from(!is_passed),
                );
            }
            true
        });
        assert!(refused.min(passed) > 8 * wins, "{refused}, {passed}");
    }
}

/// A tree with one token or stone changed.
fn forge(tree: &Tree, game: &Game, rng: &mut Rng) -> Tree {
    let (mut stones, mut tokens) = ([tree.ours, tree.theirs], tree.tokens.clone());
    let place = rng.usize(..tokens.len());
    let cell = Cell::new(rng.usize(..game.shape().cell_count()));
    match (rng.usize(..7), tokens[place]) {
        (0, _) => _ = tokens.drain(place..rng.usize(place..=tokens.len())),
        (1, Token::Reply { cell, is_general }) => {
            let is_general = !is_general;
            tokens[place] = Token::Reply { cell, is_general }
        }
        (1, _) => tokens[place] = Token::of(cell),
        (2, _) => tokens[place] = [Token::Pass, Token::End, Token::Seen][rng.usize(..3)],
        (3, _) => stones[0] = stones[0].without(cell),
        (4, _) => stones[1] = stones[1].without(cell),
        _ => stones = [stones[0].without(cell), stones[1].with(cell)],
    }
    Tree::new(stones, tokens)
}

#[test]
fn the_lists_of_lines_follow_moves_made_and_unmade() {
    let mut rng = Rng::with_seed(1);
    for (board, k, rules) in [("9x9", 5, ""), ("5x5x3", 4, "torus"), ("17x2", 16, "")] {
        let layout = Layout::of(&game(board, k, rules)).unwrap();
        let mut board = ThreatBoard::new(&layout, Side::X, [CellSet::EMPTY; 2]);
        for _ in 0..400 {
            match rng
                .choice(board.free.cells().collect::<Vec<_>>())
                .filter(|_| rng.usize(..5) < 3)
            {
                Some(cell) => board.make([Attacker, Attacker, Defender][rng.usize(..3)], cell),
                None => board.unmake(),
            }
            for (role, gap) in [Attacker, Defender]
                .into_iter()
                .flat_map(|role| (1..k.min(5)).map(move |gap| (role, gap)))
            {
                let (own, other) = (
                    board.stones[role as usize],
                    board.stones[role.other() as usize],
                );
                let has_gap = |&line: &usize| {
                    !layout.sets[line].meets(other) && (layout.sets[line] - own).len() == gap
                };
                let mut listed: Vec<_> = board.lines(role, gap).collect();
                listed.sort_unstable();
                assert_eq!(
                    listed,
                    Vec::from_iter((0..layout.sets.len()).filter(has_gap))
                );
            }
        }
    }
}
