//! Estimates, for positions that are not proven.
