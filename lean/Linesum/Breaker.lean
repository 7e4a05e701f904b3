import Linesum.Board
import Linesum.Permutation

/-! The Maker-Breaker game. Maker wants all the cells of one of some sets, and Breaker only wants
to stop that. A side that cannot win as Maker cannot win the real game. -/

/-- What is left of the sets after Maker takes a cell. -/
def made (sets : List CellSet) (c : Nat) : List CellSet := sets.map (·.erase c)

/-- What is left of the sets after Breaker takes a cell. One that is in no set is a pass. -/
def broken (sets : List CellSet) (c : Nat) : List CellSet := sets.filter (c ∉ ·)

/-- Maker wins, moving first. -/
inductive Makes : List CellSet → Prop
  | done {sets} (set) : set ∈ sets → (∀ c, c ∉ set) → Makes sets
  | move {sets} (c) : (∀ reply, Makes (broken (made sets c) reply)) → Makes sets

/-- Maker wins by this first move. -/
def MakesBy (sets : List CellSet) (c : Nat) : Prop := ∀ reply, Makes (broken (made sets c) reply)

variable {sets others : List CellSet} {c : Nat}

theorem Makes.first (makes : Makes sets) : ∃ c, MakesBy sets c :=
  match makes with
  | .done set _ _ => ⟨0, fun _ => .done (set.erase 0) (by grind [broken, made]) (by grind)⟩
  | .move c all => ⟨c, all⟩

/-- Each of the sets holds one of the `others`, up to a permutation. -/
def Harder (σ : Permutation) (sets others : List CellSet) : Prop :=
  ∀ set ∈ sets, ∃ other ∈ others, ∀ c, σ c ∈ other → c ∈ set

theorem Harder.made {σ} (harder : Harder σ sets others) (c) :
    Harder σ (made sets c) (made others (σ c)) := by
  simp only [Harder, _root_.made, List.forall_mem_map]
  intro set mem
  have ⟨other, mem, _⟩ := harder set mem
  exact ⟨_, List.mem_map_of_mem mem, by grind⟩

theorem Harder.broken {σ} (harder : Harder σ sets others) (c) :
    Harder σ (broken sets (σ.undo c)) (broken others c) := fun set mem => by
  have ⟨mem, _⟩ := List.mem_filter.1 mem
  have ⟨other, mem, within⟩ := harder set mem
  exact ⟨other, List.mem_filter.2 ⟨mem, by have := within (σ.undo c); grind⟩, within⟩

theorem Makes.easier {σ} (makes : Makes sets) (harder : Harder σ sets others) : Makes others := by
  induction makes generalizing others with
  | done set mem empty =>
    have ⟨other, mem, within⟩ := harder set mem
    exact .done other mem fun c _ => empty (σ.undo c) (within _ (by simpa))
  | move c _ ih => exact .move (σ c) fun reply => ih _ ((harder.made c).broken reply)

theorem MakesBy.easier {σ d} (makes : MakesBy sets c)
    (harder : Harder σ (made sets c) (made sets d)) : MakesBy sets d := fun reply =>
  (makes _).easier (harder.broken reply)

/-- A move is dominated by one that lies in all its sets. -/
theorem MakesBy.dominated {d} (makes : MakesBy sets c) (all : ∀ set ∈ sets, c ∈ set → d ∈ set) :
    MakesBy sets d := by
  refine makes.easier (σ := .swap c d) ?_
  simp only [Harder, made, List.forall_mem_map]
  exact fun set mem => ⟨_, List.mem_map_of_mem mem, by grind [Permutation.swap_apply]⟩

theorem Makes.subset (makes : Makes sets) (subset : ∀ set ∈ sets, set ∈ others) : Makes others :=
  makes.easier (σ := .id) fun set mem => ⟨set, subset set mem, fun _ => id⟩

/-- A move on a cell that none of the sets has does nothing for Maker. -/
theorem Makes.unmade (makes : Makes (made sets c)) (outside : ∀ set ∈ sets, c ∉ set) : Makes sets := by
  refine makes.easier (σ := .id) ?_
  simp only [Harder, made, List.forall_mem_map]
  exact fun set mem => ⟨set, mem, by grind [Permutation.id]⟩

/-- Breaker can play two games on separate cells, by answering each move within its own. -/
theorem Makes.split (makes : Makes (sets ++ others)) (region : Nat → Prop)
    (inside : ∀ set ∈ sets, ∀ c ∈ set, region c) (outside : ∀ set ∈ others, ∀ c ∈ set, ¬region c) :
    Makes sets ∨ Makes others := by
  generalize both : sets ++ others = all at makes
  induction makes generalizing sets others with
  | done set mem empty =>
    exact (List.mem_append.1 (both ▸ mem)).imp (.done set · empty) (.done set · empty)
  | move c _ ih =>
    have either (reply) := @ih reply (broken (made sets c) reply) (broken (made others c) reply)
      (by grind [broken, made]) (by grind [broken, made]) (by simp [← both, broken, made])
    have idle {sets reply} (makes : Makes (broken (made sets c) reply)) :=
      (makes.subset fun _ mem => (List.mem_filter.1 mem).1).unmade
    refine Classical.byContradiction fun neither => ?_
    have ⟨notSets, notOthers⟩ := not_or.1 neither
    by_cases region c
    · exact notSets <| .move c fun reply =>
        (either reply).resolve_right fun makes => notOthers (idle makes (by grind))
    · exact notOthers <| .move c fun reply =>
        (either reply).resolve_left fun makes => notSets (idle makes (by grind))

/-- A side that can force a line wins as Maker, for any sets that its live lines need. -/
theorem Game.Wins.makes {g : Game} {turn us them} (wins : g.Wins turn us them)
    (needed : ∀ line ∈ g.lines, g.Live line turn us them →
      ∃ set ∈ sets, ∀ c ∈ set, c ∈ line.cells ∧ ¬us c) :
    match turn with
    | .ours => Makes sets
    | .theirs => ∀ reply, Makes (broken sets reply) := by
  induction wins generalizing sets with
  | line has =>
    obtain ⟨line, mem, complete⟩ := has
    have ⟨set, _, _⟩ := needed line mem (.now complete)
    have empty (c) : c ∉ set := by grind [Line.Complete]
    exact fun _ => .done set (by grind [broken]) empty
  | move c _ free _ ih =>
    refine .move c (ih fun line mem live => ?_)
    have ⟨set, mem, _⟩ := needed line mem (.ours c free live)
    exact ⟨_, List.mem_map_of_mem mem, by grind [Stones.add]⟩
  | @replies us them goesOn _ ih =>
    intro reply
    -- In the real game they cannot pass.
    have ⟨c, free, same⟩ : ∃ c, g.Free us them c ∧ (g.Free us them reply → c = reply) := by
      by_cases g.Free us them reply <;> grind
    refine ih c free fun line mem live => ?_
    have ⟨set, mem, within⟩ := needed line mem (.theirs c free live)
    have := live.unblocked.1 reply
    exact ⟨set, List.mem_filter.2 ⟨mem, by grind [Free, Stones.add]⟩, within⟩
