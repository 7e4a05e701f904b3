//! Switches for the search's shortcuts, so that each can be tested and measured alone, and the
//! rules under which each is sound.

use crate::game::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Techniques {
    pub vectors: bool,
    pub symmetry: bool,
    pub stealing: bool,
    pub dominance: bool,
    pub potential: bool,
    pub follow_up: bool,
    /// A part of following up, which is sound wherever that is.
    pub covers: bool,
    pub pairing: bool,
    pub breaker: bool,
    pub reductions: bool,
    pub components: bool,
    pub zones: bool,
    pub forcing: bool,
    pub proof_numbers: bool,
    pub threats: bool,
    /// Those of the threat search and of the partition search. They only guess.
    pub network: bool,
    // Parts of the threat search, which are sound wherever it is.
    pub cached_predictions: bool,
    pub simulation: bool,
    pub zones_of_threes: bool,
    pub plans: bool,
    pub mirror: bool,
    pub partition: bool,
    /// A part of the partition search, which is sound wherever that is.
    pub pairs: bool,
}

impl Techniques {
    pub const ALL: Techniques = Techniques::every(true);

    pub const fn every(on: bool) -> Techniques {
        Techniques {
            vectors: on,
            symmetry: on,
            stealing: on,
            dominance: on,
            potential: on,
            follow_up: on,
            covers: on,
            pairing: on,
            breaker: on,
            reductions: on,
            components: on,
            zones: on,
            forcing: on,
            proof_numbers: on,
            threats: on,
            network: on,
            cached_predictions: on,
            simulation: on,
            zones_of_threes: on,
            plans: on,
            mirror: on,
            partition: on,
            pairs: on,
        }
    }

    /// Those of these techniques that are exact under `rules`. Every rule and every technique is
    /// named here, so a new one does not compile until it is decided.
    pub fn sound_under(self, rules: Rules) -> Techniques {
        // A torus only changes which lines there are, and no shortcut depends on their shapes.
        let Rules {
            caro,
            exact,
            gravity,
            misere,
            renju,
            torus: _,
        } = rules;
        let flanks = caro || exact || renju;
        // Threats can be played at once, and are good for their maker.
        let threats = !gravity && !misere;
        // Every win is a line, and any empty cell may be taken to stop one.
        let blocking = threats && !renju;
        // Besides, an extra stone never hurts its owner, and matters only to the lines through it.
        let ordinary = threats && !flanks;
        Techniques {
            vectors: self.vectors,
            symmetry: self.symmetry,
            stealing: self.stealing && ordinary,
            dominance: self.dominance && !gravity && !flanks,
            potential: self.potential && blocking,
            follow_up: self.follow_up && gravity && !misere && !flanks,
            covers: self.covers,
            pairing: self.pairing && !gravity && !renju,
            breaker: self.breaker && blocking,
            reductions: self.reductions && blocking,
            components: self.components && blocking,
            zones: self.zones && blocking,
            forcing: self.forcing && threats && !caro,
            proof_numbers: self.proof_numbers && ordinary,
            threats: self.threats && threats,
            network: self.network,
            cached_predictions: self.cached_predictions,
            simulation: self.simulation,
            zones_of_threes: self.zones_of_threes,
            plans: self.plans,
            mirror: self.mirror && misere && !flanks,
            partition: self.partition && gravity && !misere && !flanks,
            pairs: self.pairs,
        }
    }
}

#[cfg(any(test, feature = "tools"))]
type Switch = fn(&mut Techniques) -> &mut bool;

#[cfg(any(test, feature = "tools"))]
impl Techniques {
    pub const SWITCHES: [(&str, Switch); 23] = [
        ("vectors", |t| &mut t.vectors),
        ("symmetry", |t| &mut t.symmetry),
        ("stealing", |t| &mut t.stealing),
        ("dominance", |t| &mut t.dominance),
        ("potential", |t| &mut t.potential),
        ("follow-up", |t| &mut t.follow_up),
        ("covers", |t| &mut t.covers),
        ("pairing", |t| &mut t.pairing),
        ("Maker-Breaker", |t| &mut t.breaker),
        ("reductions", |t| &mut t.reductions),
        ("components", |t| &mut t.components),
        ("zones", |t| &mut t.zones),
        ("forcing", |t| &mut t.forcing),
        ("small df-pn", |t| &mut t.proof_numbers),
        ("threat search", |t| &mut t.threats),
        ("mirror", |t| &mut t.mirror),
        ("partition search", |t| &mut t.partition),
        ("pairs", |t| &mut t.pairs),
        ("network", |t| &mut t.network),
        ("cached predictions", |t| &mut t.cached_predictions),
        ("simulation", |t| &mut t.simulation),
        ("zones of threes", |t| &mut t.zones_of_threes),
        ("plans and MCTS", |t| &mut t.plans),
    ];

    pub fn all_but(switch: Switch) -> Techniques {
        let mut techniques = Techniques::ALL;
        *switch(&mut techniques) = false;
        techniques
    }
}
