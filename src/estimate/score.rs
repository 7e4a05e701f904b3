//! Scores of the search, for the side to move.

/// The logit of the expected score in units of 1 / [`PER_LOGIT`], or a win or a loss that the search
/// has seen. Those are likely and not proven, since it leaves out moves.
pub(super) type Score = i32;

pub(super) const PER_LOGIT: f32 = 200.0;
/// A win at the root. Each ply on the way to a later one takes one off.
pub(super) const WIN: Score = 30_000;
const LEAST_WIN: Score = WIN - 1_000;
const MOST_EVALUATION: Score = 4_000;

pub(super) fn from_logit(logit: f32) -> Score {
    ((logit * PER_LOGIT) as Score).clamp(-MOST_EVALUATION, MOST_EVALUATION)
}

pub(super) fn is_win(score: Score) -> bool {
    score >= LEAST_WIN
}

pub(super) fn is_loss(score: Score) -> bool {
    is_win(-score)
}

pub(super) fn is_decided(score: Score) -> bool {
    is_win(score.abs())
}

/// The score with its win or loss this many plies further away.
pub(super) fn delayed(score: Score, plies: i32) -> Score {
    match is_decided(score) {
        true => score - score.signum() * plies,
        false => score,
    }
}
