import Linesum.Board
import Linesum.Permutation

/-! A move is dominated by another if every live line through its cell passes through the other's.
An answer to the stronger move then answers the weaker, with the two cells exchanged. -/

namespace Game
variable {g : Game} {weak strong : Nat} {turn : Turn} {us them : Stones}

def Dominates (g : Game) (strong weak : Nat) (turn : Turn) (us them : Stones) : Prop :=
  ∀ line ∈ g.lines, g.Live line turn us them ∨ g.Live line turn.flip them us →
    weak ∈ line.cells → strong ∈ line.cells

theorem Dominates.flip (d : g.Dominates strong weak turn us them) :
    g.Dominates strong weak turn.flip them us := fun line mem live =>
  d line mem (by cases turn <;> exact live.symm)

theorem Dominates.ours {c} (d : g.Dominates strong weak .ours us them) (free : g.Free us them c) :
    g.Dominates strong weak .theirs (us.add c) them := fun line mem live =>
  d line mem (live.imp (.ours c free) (.theirs c free.symm))

theorem Dominates.theirs {c} (d : g.Dominates strong weak .theirs us them)
    (free : g.Free us them c) : g.Dominates strong weak .ours us (them.add c) :=
  (d.flip.ours free.symm).flip

/-- The exchange keeps a win if it takes the strong cell from them, or the weak one from us. -/
theorem Wins.swap (wins : g.Wins turn us them) (flankless : ∀ line ∈ g.lines, line.flanks = [])
    (onBoard : weak < g.size ∧ strong < g.size)
    (gain : them strong ∧ ¬us strong ∨ us weak ∧ ¬them weak)
    (before : g.Dominates strong weak turn us them)
    (after : g.Dominates strong weak turn (us ∘ Permutation.swap weak strong)
      (them ∘ Permutation.swap weak strong)) :
    g.Wins turn (us ∘ Permutation.swap weak strong) (them ∘ Permutation.swap weak strong) := by
  have swap := @Permutation.swap_apply weak strong
  generalize Permutation.swap weak strong = σ at *
  have onBoard (c) : σ c < g.size ↔ c < g.size := by grind
  have free {us them c} (_ : g.Free us them c) : g.Free (us ∘ σ) (them ∘ σ) (σ.undo c) := by
    have := onBoard (σ.undo c); simp_all [Free, -swap]
  refine wins.map σ onBoard (fun turn us them => (them strong ∧ ¬us strong ∨ us weak ∧ ¬them weak) ∧
    g.Dominates strong weak turn us them ∧ g.Dominates strong weak turn (us ∘ σ) (them ∘ σ))
    ?_ ?_ ?_ ?_ ⟨gain, before, after⟩ <;> clear gain before after wins
  · intro us them c ⟨_, before, after⟩ isFree
    exact ⟨by grind [Stones.add, Free], before.ours isFree,
      Stones.add_comp .. ▸ after.ours (free isFree)⟩
  · intro us them c ⟨_, before, after⟩ isFree
    exact ⟨by grind [Stones.add, Free], before.theirs isFree,
      Stones.add_comp .. ▸ after.theirs (free isFree)⟩
  · rintro us them ⟨_, before, _⟩ ⟨line, mem, complete⟩
    have := before line mem (.inl (.now complete))
    have := complete.1
    exact ⟨line, mem, by grind, by simp [flankless line mem]⟩
  · rintro us them ⟨_, _, after⟩ ⟨line, mem, complete⟩
    have := after line mem (.inr (.now complete))
    have all : ∀ c ∈ line.cells, them (σ c) := complete.1
    exact ⟨line, mem, fun c _ => by have := all c; have := all strong; grind,
      by simp [flankless line mem]⟩

theorem Achieves.dominated {aim} (achieves : g.Achieves aim .ours us (them.add strong))
    (flankless : ∀ line ∈ g.lines, line.flanks = [])
    (weakFree : g.Free us them weak) (strongFree : g.Free us them strong)
    (d : g.Dominates strong weak .theirs us them) : g.Achieves aim .ours us (them.add weak) := by
  have ⟨ours, toWeak, toStrong⟩ : us ∘ Permutation.swap weak strong = us ∧
      them.add strong ∘ Permutation.swap weak strong = them.add weak ∧
      them.add weak ∘ Permutation.swap weak strong = them.add strong := by
    refine ⟨?_, ?_, ?_⟩ <;> funext <;> grind [Permutation.swap_apply, Stones.add, Free]
  match aim with
  | .win =>
    have := Wins.swap achieves flankless ⟨weakFree.1, strongFree.1⟩
      (.inl ⟨.inl rfl, strongFree.2.1⟩) (d.theirs strongFree)
    rw [ours, toWeak] at this
    exact this (d.theirs weakFree)
  | .hold =>
    intro wins
    have := wins.swap flankless ⟨weakFree.1, strongFree.1⟩
      (.inr ⟨.inl rfl, weakFree.2.1⟩) (d.theirs weakFree).flip
    rw [ours, toStrong] at this
    exact achieves (this (d.theirs strongFree).flip)

end Game
