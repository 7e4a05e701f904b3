import Std.Data.HashSet
import Linesum.Board
import Linesum.Permutation

/-! Symmetries keep results. They are proposed as linesum proposes them, and each is checked. -/

structure Symmetry (g : Game) extends Permutation where
  onBoard : ∀ c, apply c < g.size ↔ c < g.size
  small : ∀ c, apply c < 512 ↔ c < 512
  hasLine : ∀ stones : Stones, g.HasLine (stones ∘ apply) ↔ g.HasLine stones

variable {g : Game}

namespace Symmetry

def inverse (σ : Symmetry g) : Symmetry g where
  apply := σ.undo
  undo := σ.apply
  undo_apply := σ.apply_undo
  apply_undo := σ.undo_apply
  onBoard c := by simpa using (σ.onBoard (σ.undo c)).symm
  small c := by simpa using (σ.small (σ.undo c)).symm
  hasLine stones := by simpa [Function.comp_def] using (σ.hasLine (stones ∘ σ.undo)).symm

def image (σ : Symmetry g) (cells : List Nat) : CellSet := .ofList (cells.map σ.apply)

theorem mem_image {σ : Symmetry g} {s : CellSet} {c} : σ.apply c ∈ σ.image s.toList ↔ c ∈ s := by
  have := σ.small c
  have (a) (same : σ.apply a = σ.apply c) : a = c := by simpa using congrArg σ.undo same
  simp only [image, CellSet.mem_ofList, List.mem_map]
  grind

theorem wins (σ : Symmetry g) {turn us them} (wins : g.Wins turn us them) :
    g.Wins turn (us ∘ σ.apply) (them ∘ σ.apply) := by
  apply wins.map σ.toPermutation σ.onBoard fun _ _ _ => True <;> simp [σ.hasLine]

theorem achieves (σ : Symmetry g) {aim turn} {ours theirs : CellSet}
    (achieves : g.Achieves aim turn (σ.image ours.toList) (σ.image theirs.toList)) :
    g.Achieves aim turn ours theirs := by
  have back (s : CellSet) : s.stones = (σ.image s.toList).stones ∘ σ.apply := by
    funext; simp [mem_image]
  rw [back ours, back theirs]
  match aim with
  | .win => exact σ.wins achieves
  | .hold =>
    have undo (s : Stones) : (s ∘ σ.apply) ∘ σ.inverse.apply = s := by funext; simp [inverse]
    exact mt (by simpa only [undo] using σ.inverse.wins ·) achieves

end Symmetry

namespace Board

/-- Whether each line is the image of a line under `f`, which `undo` helps to find. -/
private def mapsLines (b : Board g) (f undo : Nat → Nat) : Bool :=
  g.lines.all fun line => (b.through (undo (line.cells.headD 0))).any fun source =>
    source.cells.all (f · ∈ line.cells) && source.flanks.all (f · ∈ line.flanks)

private theorem hasLine_comp {b : Board g} {f undo} (maps : b.mapsLines f undo) {stones : Stones} :
    g.HasLine stones → g.HasLine (stones ∘ f) := fun ⟨line, mem, complete⟩ => by
  obtain ⟨source, mem, _⟩ := List.any_eq_true.1 (List.all_eq_true.1 maps line mem)
  exact ⟨source, (b.mem_through.1 mem).2.1, by grind [Line.Complete]⟩

/-- The symmetry that takes each cell to its entry in the table, if that is one. -/
def symmetry? (b : Board g) (table : Array Nat) : Option (Symmetry g) :=
  let inverse := table.zipIdx.foldl (fun inverse (image, c) => inverse.setIfInBounds image c) table
  let apply c := if c < g.size then table.getD c c else c
  let undo c := if c < g.size then inverse.getD c c else c
  if valid : (∀ c < g.size, apply c < g.size ∧ undo c < g.size ∧ undo (apply c) = c ∧
      apply (undo c) = c) ∧ b.mapsLines apply undo ∧ b.mapsLines undo apply then
    have fixed (c) (_ : ¬c < g.size) : apply c = c ∧ undo c = c := by simp [apply, undo, *]
    have all (c) : undo (apply c) = c ∧ apply (undo c) = c ∧ (apply c < g.size ↔ c < g.size) := by
      by_cases on : c < g.size
      · simp [valid.1 c on, on]
      · simp [fixed c on]
    some {
      apply, undo
      undo_apply c := (all c).1
      apply_undo c := (all c).2.1
      onBoard c := (all c).2.2
      small c := by have := b.small; have := (all c).2.2; have := fixed c; omega
      hasLine stones := ⟨fun has => by
        simpa only [Function.comp_def, all] using hasLine_comp valid.2.2 has,
        hasLine_comp valid.2.1⟩ }
  else none

/-- Reflections, exchanges of axes, shifts, and exchanges of a cube's shells. -/
private def proposals (sides : List Nat) : List (List Nat → List Nat) :=
  let last := sides.headD 0 - 1
  let rigid := sides.zipIdx.flatMap fun (side, axis) =>
    (·.modify axis (side - 1 - ·)) ::
      (List.range axis).map fun other p => (p.set axis p[other]!).set other p[axis]!
  let shifts := sides.zipIdx.map fun (side, axis) p => p.modify axis fun i => (i + 1) % side
  let shells := List.map (Permutation.swap 0 last) :: (List.range ((last - 1) / 2)).map fun i =>
    List.map (Permutation.swap i (i + 1) ∘ Permutation.swap (last - i) (last - i - 1))
  if sides.prod > 128 then rigid
  else rigid ++ shifts ++ if last ≥ 3 ∧ sides.all (· = last + 1) then shells else []

/-- The group that these tables generate, if it has at most 400 members. -/
private def closure (size : Nat) (generators : List (Array Nat)) : Option (Array (Array Nat)) := do
  let mut group := #[Array.range size]
  let mut seen := Std.HashSet.ofArray group
  for i in [0:400] do
    let some member := group[i]? | break
    for generator in generators do
      let product := member.map (generator[·]!)
      unless seen.contains product do
        (group, seen) := (group.push product, seen.insert product)
  guard (group.size ≤ 400)
  return group

/-- The identity comes first. -/
def symmetries (b : Board g) : List (Symmetry g) := Id.run do
  let mut (generators, group) := ([], #[Array.range g.size])
  for change in proposals b.sides do
    let table := (Array.range g.size).map (cellAt b.sides ∘ change ∘ coordinates b.sides)
    if (b.symmetry? table).isSome then
      if let some larger := closure g.size (table :: generators) then
        (generators, group) := (table :: generators, larger)
  return group.toList.filterMap b.symmetry?

end Board
