import Linesum.CellSet
import Linesum.Notation
import Linesum.Play

/-! A game that fits `CellSet`, with the look-ups that the checks share. -/

/-- A proof of `p`, or the reason why none was found. -/
notation "Checked " p:max => Except String (PLift p)

@[macro_inline] def require (p : Prop) [Decidable p] (fault : String) : Checked p :=
  if holds : p then .ok ⟨holds⟩ else .error fault

/-- Says where a fault lies. -/
@[macro_inline] def within {α} (place : String) (check : Except String α) : Except String α :=
  match check with
  | .ok value => .ok value
  | .error fault => .error s!"{place}, {fault}"

@[specialize] def checkAll {α : Type} {p : α → Prop} (check : ∀ a, Checked (p a)) :
    (list : List α) → Checked (∀ a ∈ list, p a)
  | [] => return ⟨nofun⟩
  | a :: rest => do
    let ⟨first⟩ ← check a
    let ⟨others⟩ ← checkAll check rest
    return ⟨List.forall_mem_cons.2 ⟨first, others⟩⟩

structure Board (g : Game) where
  sides : List Nat
  small : g.size ≤ 512
  nodup : ∀ line ∈ g.lines, line.cells.Nodup
  cells : CellSet
  mem_cells : ∀ c, c ∈ cells ↔ c < g.size
  linesByCell : Array (List Line)
  linesByCell_eq : linesByCell = (Array.range g.size).map fun c => g.lines.filter (c ∈ ·.cells)

def Board.new (g : Game) (sides : List Nat) : Except String (Board g) := do
  let ⟨small⟩ ← require (g.size ≤ 512) "the board has more than 512 cells"
  let ⟨nodup⟩ ← require (∀ line ∈ g.lines, line.cells.Nodup) "a line meets itself"
  return { sides, small, nodup, cells := .ofList (.range g.size), mem_cells := by grind
           linesByCell := _, linesByCell_eq := rfl }

variable {g : Game} {line : Line} {c : Nat} {ours theirs : CellSet}

instance : Decidable (g.Free ours theirs c) :=
  inferInstanceAs (Decidable (c < g.size ∧ c ∉ ours ∧ c ∉ theirs))

instance : Decidable (line.Complete ours) :=
  decidable_of_iff (line.cells.all (· ∈ ours) && line.flanks.all (· ∉ ours))
    (by simp [Line.Complete])

instance : Decidable (g.HasLine ours) := inferInstanceAs (Decidable (∃ line ∈ g.lines, _))

/-- The cells that a side with these stones lacks. -/
def Line.need (line : Line) (stones : CellSet) : List Nat := line.cells.filter (· ∉ stones)

@[simp, grind =] theorem Line.mem_need : c ∈ line.need ours ↔ c ∈ line.cells ∧ c ∉ ours := by
  simp [need]

namespace Board
variable (b : Board g)

def name (cell : Nat) : String := cellName b.sides cell

def through (c : Nat) : List Line := b.linesByCell[c]?.getD []

theorem mem_through : line ∈ b.through c ↔ c < g.size ∧ line ∈ g.lines ∧ c ∈ line.cells := by
  by_cases c < g.size <;> simp [through, b.linesByCell_eq, *]

def free (ours theirs : CellSet) : CellSet := (b.cells \ ours) \ theirs

@[simp, grind =] theorem mem_free : c ∈ b.free ours theirs ↔ g.Free ours theirs c := by
  simp [free, b.mem_cells, Game.Free, and_assoc]

/-- The lines that we may still complete, in the moves that we have left. -/
def live (turn : Turn) (ours theirs : CellSet) : List Line :=
  let free := b.free ours theirs
  let plies := free.toList.length + if turn = .ours then 1 else 0
  g.lines.filter fun line =>
    let need := line.need ours
    need.all (· ∈ free) && line.flanks.all (· ∉ ours) && 2 * need.length ≤ plies

theorem mem_live {turn} (mem : line ∈ g.lines) (live : g.Live line turn ours theirs) :
    line ∈ b.live turn ours theirs := by
  have := live.unblocked
  have := live.in_time (b.free ours theirs).toList (line.need ours) (by simp)
    ((b.nodup line mem).filter _) (by simp)
  simp only [Board.live, List.mem_filter]
  grind

end Board
