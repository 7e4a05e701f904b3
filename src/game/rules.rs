//! The optional rules, and their names.

use super::{GameError, Shape, Side};

/// The optional rules. The default has none of them. All but renju combine freely.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// Exactly k in a row does not count if the other side's stones stand at both ends.
    pub caro: bool,
    /// Only exactly k in a row counts. A longer run is legal, and does nothing.
    pub exact: bool,
    /// Stones fall along the last axis.
    pub gravity: bool,
    /// Completing a line loses.
    pub misere: bool,
    /// X wins only by exactly five, and loses by a [`Foul`](super::Foul). O wins by five or more.
    pub renju: bool,
    /// Lines wrap on every axis.
    pub torus: bool,
}

impl Rules {
    /// The rules with these names: any of `caro`, `exact`, `gravity`, `misere`, `renju` and `torus`.
    pub fn from_names<T: AsRef<str>>(
        names: impl IntoIterator<Item = T>,
    ) -> Result<Rules, GameError> {
        let mut rules = Rules::default();
        for name in names {
            let plain = name.as_ref().trim().to_lowercase().replace('è', "e");
            let switch = rules.switches().into_iter().find(|s| s.0 == plain);
            let unknown = || GameError::UnknownRule(name.as_ref().to_owned());
            *switch.ok_or_else(unknown)?.1 = true;
        }
        Ok(rules)
    }

    /// The names of the rules in force, in alphabetical order.
    pub fn names(mut self) -> Vec<&'static str> {
        let switches = self.switches().into_iter();
        (switches.filter_map(|(name, is_on)| is_on.then_some(name))).collect()
    }

    /// Each rule's name, and whether it is in force.
    pub(crate) fn switches(&mut self) -> [(&'static str, &mut bool); 6] {
        [
            ("caro", &mut self.caro),
            ("exact", &mut self.exact),
            ("gravity", &mut self.gravity),
            ("misere", &mut self.misere),
            ("renju", &mut self.renju),
            ("torus", &mut self.torus),
        ]
    }

    /// These rules and the others.
    pub(crate) fn with(mut self, mut others: Rules) -> Rules {
        for ((_, own), (_, other)) in self.switches().into_iter().zip(others.switches()) {
            *own |= *other;
        }
        self
    }

    /// These rules, but with any k or more in a row counting.
    pub(crate) fn without_flanks(self) -> Rules {
        let (caro, exact, renju) = Default::default();
        Rules {
            caro,
            exact,
            renju,
            ..self
        }
    }

    /// Whether a line's [flanks](super::flanks) can keep it from counting.
    #[inline(always)]
    pub(crate) fn has_flanks(self) -> bool {
        self.exact | self.caro | self.renju
    }

    /// Whether a position without a line is reached by every order of its stones in which the sides
    /// take turns. Then every legal position is reached.
    pub(crate) fn allows_any_order(self) -> bool {
        !self.gravity && !self.has_flanks()
    }

    /// Whether a run of more than k does not count for this side.
    #[inline(always)]
    pub(crate) fn is_exact_for(self, side: Side) -> bool {
        self.exact | self.can_foul(side)
    }

    /// Whether some moves of this side may be forbidden.
    #[inline(always)]
    pub(crate) fn can_foul(self, side: Side) -> bool {
        self.renju & (side == Side::X)
    }

    /// Refuses what has no meaning on this board.
    pub(super) fn check(self, shape: Shape, k: usize) -> Result<(), GameError> {
        let other = self.names().into_iter().find(|&name| name != "renju");
        let reason = match other {
            _ if !self.renju => return Ok(()),
            Some(name @ ("caro" | "exact")) => {
                format!("cannot go with {name}: it says itself which rows win")
            }
            Some(name) => {
                format!("cannot go with {name}: its forbidden moves have no meaning there")
            }
            None if shape.sides().len() > 2 => format!("needs a flat board, and not {shape}"),
            None if k != 5 => format!("is five in a row, and not {k}"),
            None => return Ok(()),
        };
        Err(GameError::NotRenju(reason))
    }
}
