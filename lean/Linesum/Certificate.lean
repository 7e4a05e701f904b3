import Linesum.CellSet
import Linesum.Play

/-! What the checker reads. `docs/reference/proofs.md` explains each item. None of it is believed. -/

inductive Token
  | move (cell : Nat) (kept : Bool)
  | reply (cell : Nat) (general : Bool)
  | seen | pass | stop

structure Tree where
  (ours theirs : CellSet)
  tokens : Array Token

structure Cover where
  pairs : List (Nat × Nat)
  shields : List Nat

structure Shield where
  needs : List CellSet
  replies : List (Nat × Cover)

/-- Our aim, in a position in which they are to move. -/
structure Situation where
  aim : Aim
  (ours theirs : CellSet)
  deriving DecidableEq, Hashable

inductive Step
  | answers (moves : List (Nat × Nat)) (sequences : List (Array Token)) (trees : List Nat)
  | covered (cover : Cover)
  | dead
  | elsewhere (part : Nat)

/-- Each step and each shield comes after those that it uses. -/
structure Certificate where
  opening : Option Nat := none
  steps : List (Situation × Step) := []
  shields : Array Shield := #[]
  trees : Array Tree := #[]
