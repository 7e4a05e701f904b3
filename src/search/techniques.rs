//! Switches for the search's shortcuts, so that each can be tested and measured alone.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Techniques {
    pub vectors: bool,
    pub symmetry: bool,
    pub stealing: bool,
    pub dominance: bool,
    pub potential: bool,
    pub follow_up: bool,
    pub pairing: bool,
    pub breaker: bool,
    pub reductions: bool,
    pub components: bool,
    pub zones: bool,
    pub forcing: bool,
    pub attack: bool,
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
            pairing: on,
            breaker: on,
            reductions: on,
            components: on,
            zones: on,
            forcing: on,
            attack: on,
        }
    }
}
