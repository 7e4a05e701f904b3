import Linesum.Play

/-! Permutations of the cells, and when a win can be carried along one. -/

structure Permutation where
  (apply undo : Nat → Nat)
  undo_apply : ∀ c, undo (apply c) = c
  apply_undo : ∀ c, apply (undo c) = c

instance : CoeFun Permutation fun _ => Nat → Nat := ⟨(·.apply)⟩

attribute [simp, grind =] Permutation.undo_apply Permutation.apply_undo

def Permutation.id : Permutation := ⟨(·), (·), fun _ => rfl, fun _ => rfl⟩

def Permutation.swap (a b : Nat) : Permutation :=
  let swap c := if c = a then b else if c = b then a else c
  ⟨swap, swap, by grind, by grind⟩

theorem Permutation.swap_apply {a b c} :
    swap a b c = if c = a then b else if c = b then a else c := rfl

theorem Stones.add_comp (stones : Stones) (σ : Permutation) (c : Nat) :
    stones.add c ∘ σ = Stones.add (stones ∘ σ) (σ.undo c) := by
  funext; grind [Stones.add]

/-- We copy a winning strategy. As long as the invariant holds, the copy of a line of ours must be
a line, and a line of theirs must be the copy of one. -/
theorem Game.Wins.map {g : Game} (σ : Permutation) (onBoard : ∀ c, σ c < g.size ↔ c < g.size)
    (Invariant : Turn → Stones → Stones → Prop)
    (ourMove : ∀ us them c, Invariant .ours us them → g.Free us them c →
      Invariant .theirs (us.add c) them)
    (theirMove : ∀ us them c, Invariant .theirs us them → g.Free us them c →
      Invariant .ours us (them.add c))
    (ourLine : ∀ us them, Invariant .theirs us them → g.HasLine us → g.HasLine (us ∘ σ))
    (theirLine : ∀ us them, Invariant .ours us them → g.HasLine (them ∘ σ) → g.HasLine them)
    {turn us them} (wins : g.Wins turn us them) (holds : Invariant turn us them) :
    g.Wins turn (us ∘ σ) (them ∘ σ) := by
  have free (us them : Stones) (c) : g.Free (us ∘ σ) (them ∘ σ) c ↔ g.Free us them (σ c) := by
    simp [Free, onBoard]
  induction wins with
  | line has => exact .line (ourLine _ _ holds has)
  | move c hasNone isFree _ ih =>
    refine .move (σ.undo c) (mt (theirLine _ _ holds) hasNone) (by simpa [free]) ?_
    exact Stones.add_comp .. ▸ ih (ourMove _ _ _ holds isFree)
  | replies goesOn _ ih =>
    obtain ⟨c, isFree⟩ := goesOn
    refine .replies ⟨σ.undo c, by simpa [free]⟩ fun c isFree => ?_
    rw [free] at isFree
    simpa [Stones.add_comp] using ih _ isFree (theirMove _ _ _ holds isFree)
