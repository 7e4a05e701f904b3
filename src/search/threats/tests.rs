use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::memory::{Memory, Note, Plan, Progress};
use super::zone::Zone;
use super::{NO_LIMIT, ThreatSearch, Verdict};
use crate::game::{Cell, CellSet, Game};
use crate::limits::{Limits, Monitor};
use crate::proof::{Token, Tree};
use crate::search::board::wide::Role::{Attacker, Defender};
use crate::search::board::wide::{Layout, ThreatBoard};
use crate::search::cache::Growth;
use crate::search::threads::abdada::{Meter, Team};
use crate::testing::{game, random_position};
use crate::{Distance, Outcome, Question, Solver};

const MOST_FREE: usize = 13;

/// Plain minimax for any stones, legal or not.
struct Referee {
    cells: CellSet,
    lines: Vec<CellSet>,
    known: FxHashMap<(u64, u64, bool), bool>,
}

impl Referee {
    fn new(game: &Game) -> Referee {
        Referee {
            cells: game.shape().cells().collect(),
            lines: game
                .lines()
                .map(|line| line.iter().copied().collect())
                .collect(),
            known: FxHashMap::default(),
        }
    }

    fn has_line(&self, stones: CellSet) -> bool {
        self.lines.iter().any(|line| line.is_within(stones))
    }

    fn attacker_wins(&mut self, [ours, theirs]: [CellSet; 2], is_to_move: bool) -> bool {
        let lines = self
            .lines
            .iter()
            .filter(|line| !line.meets(ours) || !line.meets(theirs));
        let lines: Vec<_> = lines.map(|line| line.0[0]).collect();
        !self.has_line(theirs) && self.search(&lines, ours.0[0], theirs.0[0], is_to_move)
    }

    fn search(&mut self, lines: &[u64], ours: u64, theirs: u64, is_to_move: bool) -> bool {
        let (mut free, mover) = (
            self.cells.0[0] & !ours & !theirs,
            if is_to_move { ours } else { theirs },
        );
        let needs = || lines.iter().map(|line| line & !mover);
        if free == 0 || needs().any(|need| need.is_power_of_two() && need & free != 0) {
            return is_to_move && free != 0;
        } else if let Some(&known) = self.known.get(&(ours, theirs, is_to_move)) {
            return known;
        }
        let mut wins = !is_to_move;
        while free != 0 && wins != is_to_move {
            let cell = free & free.wrapping_neg();
            free ^= cell;
            wins = match is_to_move {
                true => self.search(lines, ours | cell, theirs, false),
                false => self.search(lines, ours, theirs | cell, true),
            };
        }
        self.known.insert((ours, theirs, is_to_move), wins);
        wins
    }
}

/// A nearly full board on which a few lines are still lively, and none lacks only one stone.
fn lively_stones(game: &Game, rng: &mut Rng) -> Option<[CellSet; 2]> {
    let (lines, mut stones) = (Referee::new(game).lines, [CellSet::EMPTY; 2]);
    let mut owners = vec![None; game.shape().cell_count()];
    for turn in 0..rng.usize(5..=12) {
        let line = lines[rng.usize(..lines.len())];
        line.cells()
            .for_each(|cell| _ = owners[cell.index()].get_or_insert(usize::from(turn % 4 == 3)));
    }
    let mut cells: Vec<_> = game.shape().cells().collect();
    rng.shuffle(&mut cells);
    for cell in cells {
        let sides = match owners[cell.index()] {
            Some(side) if rng.usize(..5) < 2 => vec![side],
            Some(_) => vec![],
            None => vec![usize::from(rng.bool()), 0, 1],
        };
        let is_quiet = |&side: &usize| {
            let own = stones[side].with(cell);
            (lines.iter()).all(|&line| line.meets(stones[1 - side]) || (line - own).len() > 1)
        };
        if let Some(side) = sides.into_iter().find(is_quiet) {
            stones[side].toggle(cell);
        }
    }
    let free = game.shape().cell_count() - (stones[0] | stones[1]).len();
    (free <= MOST_FREE).then_some(stones)
}

fn memory() -> Memory {
    let mut memory = Memory::new();
    memory.notes.grow_to(1 << 15, Growth::default());
    memory.wins.grow_to(1 << 16, Growth::default());
    memory.predictions.grow_to(1 << 15, Growth::default());
    memory
}

/// Calls `check` with each win that the search finds on random boards, until it has said `times` times
/// that the win was of use.
fn until_fired(
    times: usize,
    mut check: impl FnMut(&mut ThreatSearch, Zone, &mut Referee, &mut Rng) -> bool,
) {
    let (mut rng, monitor) = (Rng::with_seed(times as u64), Monitor::default());
    let games = [
        ("5x5", ""),
        ("6x5", ""),
        ("6x6", ""),
        ("5x4", "torus"),
        ("4x4x2", ""),
    ];
    let layouts = games.map(|(board, rules)| Layout::of(&game(board, 4, rules)).unwrap());
    let mut fired = 0;
    for layout in layouts.iter().cycle().take(200_000) {
        let Some(stones) = lively_stones(&layout.game, &mut rng) else {
            continue;
        };
        let (team, memory) = (Team::new(Limits::start(&monitor, None), 0, 1), memory());
        let mut meter = Meter::new(&team, 64);
        let mut search = ThreatSearch::new(layout, stones, &memory, &mut meter);
        if let Some(win) = search.attack(NO_LIMIT, None).unwrap().won() {
            let mut referee = Referee::new(&layout.game);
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
    until_fired(60, |search, zone, referee, _| {
        assert_zone(&search.board, zone, referee) == 2
    });
}

#[test]
fn a_win_by_threes_stands_against_any_stone_outside_its_zone() {
    until_fired(25, |search, zone, referee, _| {
        !zone.bears_two_stones() && assert_zone(&search.board, zone, referee) == 1
    });
}

/// Df-pn wins these small positions before a plan is made, so each move is carried out as one.
#[test]
fn a_plan_is_carried_out_only_if_its_move_wins() {
    let mut refused = 0;
    until_fired(30, |search, _, referee, _| {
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
    until_fired(20, |search, zone, referee, _| {
        if zone.bears_two_stones() {
            return false;
        }
        let ([ours, theirs], memory) = (search.board.stones, memory());
        let layout = search.board.layout;
        let mut fresh = ThreatSearch::new(layout, [ours, theirs], &memory, search.meter);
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
        let verdict =
            ThreatSearch::new(&layout, stones, &memory, &mut meter).attack(NO_LIMIT, None);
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

/// Whatever is changed in a tree, the checker passes it only for positions that it wins.
#[test]
fn no_forged_tree_gets_a_false_zone() {
    let (mut refused, mut passed) = (0, 0);
    until_fired(24, |search, zone, referee, rng| {
        let Some((tree, _)) = search
            .tree(&mut None)
            .unwrap()
            .filter(|_| !zone.bears_two_stones())
        else {
            return false;
        };
        let game = &search.board.layout.game;
        assert!(tree.bears(game, CellSet::EMPTY));
        for _ in 0..40 {
            let (mut stones, mut tokens) = ([tree.ours, tree.theirs], tree.tokens.clone());
            let (place, cell) = (
                rng.usize(..tokens.len()),
                Cell::new(rng.usize(..game.shape().cell_count())),
            );
            match (rng.usize(..7), tokens[place]) {
                (0, _) => _ = tokens.drain(place..rng.usize(place..=tokens.len())),
                (1, Token::Reply { cell, is_general }) => {
                    tokens[place] = Token::Reply {
                        cell,
                        is_general: !is_general,
                    }
                }
                (1, _) => tokens[place] = Token::of(cell),
                (2, _) => tokens[place] = [Token::Pass, Token::End, Token::Seen][rng.usize(..3)],
                (3, _) => stones[0] = stones[0].without(cell),
                (4, _) => stones[1] = stones[1].without(cell),
                _ => stones = [stones[0].without(cell), stones[1].with(cell)],
            }
            let forged = Tree::new(stones, tokens);
            let free = referee.cells - stones[0] - stones[1];
            for extra in extras(free).filter(|&extra| forged.bears(game, extra)) {
                assert!(
                    referee.attacker_wins([stones[0], stones[1] | extra], true),
                    "{forged:?} {extra:?}"
                );
            }
            *if forged.bears(game, CellSet::EMPTY) {
                &mut passed
            } else {
                &mut refused
            } += 1;
        }
        true
    });
    assert!(refused > 200 && passed > 200, "{refused}, {passed}");
}

#[test]
fn the_lists_of_lines_follow_moves_made_and_unmade() {
    let mut rng = Rng::with_seed(1);
    for (board, k, rules) in [("9x9", 5, ""), ("5x5x3", 4, "torus"), ("17x2", 16, "")] {
        let layout = Layout::of(&game(board, k, rules)).unwrap();
        let mut board = ThreatBoard::new(&layout, [CellSet::EMPTY; 2]);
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
