mod case;
mod cliffs;
mod flanks;
mod gravity;
mod misere;
mod rules;
mod whole;

use crate::testing::quiet_position;
