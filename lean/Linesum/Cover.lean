import Linesum.Certificate
import Linesum.Potential
import Linesum.Symmetry

/-! The checks of covers and shields. -/

/-- Sets that Breaker stops, moving second, and cells that hold them all. -/
structure Defence where
  sets : List CellSet
  cells : CellSet
  within : ∀ set ∈ sets, ∀ c ∈ set, c ∈ cells
  holds : ¬Makes sets

private def cellsOf (sets : List CellSet) : CellSet := sets.foldr (· ∪ ·) ∅

private theorem mem_cellsOf {sets : List CellSet} : ∀ set ∈ sets, ∀ c ∈ set, c ∈ cellsOf sets := by
  unfold cellsOf
  induction sets <;> grind

namespace Defence

def empty : Defence :=
  ⟨[], ∅, nofun, not_makes_of_light (by simp [potential, potentialThrough])⟩

def pair (a b : Nat) : Except String Defence := do
  let ⟨valid⟩ ← require (a ≠ b ∧ a < 512 ∧ b < 512) "a pair names one cell twice"
  let set := CellSet.ofList [a, b]
  return ⟨[set], set, by simp, fun makes => by
    have ⟨c, makes⟩ := makes.first
    refine empty.holds ((makes (if c = a then b else a)).subset ?_)
    grind [broken, made]⟩

def join (first second : Defence) : Except String Defence := do
  let ⟨apart⟩ ← require (first.cells ∩ second.cells).isEmpty "two parts of a cover share a cell"
  have := first.within
  have := second.within
  return ⟨first.sets ++ second.sets, first.cells ∪ second.cells, by grind, fun makes =>
    (makes.split (· ∈ first.cells) first.within fun _ _ c _ => by
      have := CellSet.not_mem_of_isEmpty apart c; grind).elim first.holds second.holds⟩

def stops (defence : Defence) (needs : List CellSet) : Checked (Harder .id needs defence.sets) := do
  let ⟨all⟩ ← require (∀ need ∈ needs, ∃ set ∈ defence.sets, (set \ need).isEmpty)
    "a line is not stopped"
  return ⟨fun need mem => (all need mem).imp fun _ ⟨mem, empty⟩ =>
    ⟨mem, fun c => by simpa [Permutation.id] using CellSet.not_mem_of_isEmpty empty c⟩⟩

end Defence

def Cover.check (cover : Cover) (shields : Array Defence) : Except String Defence := do
  let pairs ← cover.pairs.mapM fun (a, b) => Defence.pair a b
  let shields ← cover.shields.mapM fun id => shields[id]?.elim (throw s!"shield {id} is missing") pure
  (shields ++ pairs).foldlM (fun all part => part.join all) .empty

namespace Shield
variable {g : Game}

def checkPotential (sets : List CellSet) : Checked (¬Makes sets) := do
  let total := potential sets
  let ⟨light⟩ ← require (total < 2 ^ 48 ∧ ∀ c ∈ (cellsOf sets).toList,
    total + potentialThrough sets c < 2 ^ 48) "the potential is too high"
  return ⟨not_makes_of_light fun c => by
    by_cases mem : c ∈ cellsOf sets
    · exact light.2 c (by simpa)
    · have : sets.filter (c ∈ ·) = [] := by have := @mem_cellsOf sets; simp; grind
      simpa [potentialThrough, this, potential, total] using light.1⟩

/-- Cells that include every winning first move of Maker's. -/
abbrev Unanswered (sets : List CellSet) := { cells : CellSet // ∀ c, MakesBy sets c → c ∈ cells }

/-- A reply answers every move on a cell that it does not use. -/
def checkReply (sets : List CellSet) (shields : Array Defence) (reply : Nat) (cover : Cover) :
    Except String (Unanswered sets) := do
  let ⟨small⟩ ← require (reply < 512) "a reply is off the board"
  let defence ← cover.check shields
  let ⟨stops⟩ ← defence.stops (broken sets reply)
  return ⟨defence.cells.insert reply, fun c makes => Classical.byContradiction fun unused => by
    have := defence.within
    have makes : Makes (made (broken sets reply) c) :=
      (makes reply).subset (by simp only [made, broken, List.mem_filter, List.mem_map]; grind)
    exact defence.holds ((makes.easier (stops.made c)).unmade (by grind [Permutation.id]))⟩

/-- A move is answered if some reply answers it, or a move that dominates it. -/
def answer? {sets} (unanswered : Unanswered sets) (c : Nat) : Option (PLift ¬MakesBy sets c) :=
  (c :: (cellsOf (sets.filter (c ∈ ·))).toList).findSome? fun d =>
    if dominates : d ∉ unanswered.1 ∧ ∀ set ∈ sets, c ∈ set → d ∈ set then
      some ⟨fun makes => dominates.1 (unanswered.2 d (makes.dominated dominates.2))⟩
    else none

/-- Or if its image is answered, under a symmetry that maps the sets onto themselves. -/
def answerImage? {sets} (unanswered : Unanswered sets) (c : Nat) (σ : Symmetry g) :
    Option (PLift ¬MakesBy sets c) := do
  if keeps : ∀ set ∈ sets, σ.image set.toList ∈ sets then
    let ⟨answered⟩ ← answer? unanswered (σ.apply c)
    have harder : Harder σ.toPermutation sets sets := fun set mem =>
      ⟨_, keeps set mem, fun _ => Symmetry.mem_image.1⟩
    return ⟨fun makes => answered (makes.easier (harder.made c))⟩
  else none

def check (shield : Shield) (b : Board g) (symmetries : List (Symmetry g))
    (shields : Array Defence) : Except String Defence := do
  let sets := shield.needs
  let ⟨holds⟩ : PLift ¬Makes sets ← match ← shield.replies.mapM (checkReply sets shields).uncurry with
    | [] => checkPotential sets
    | first :: others =>
      let unanswered := others.foldl (init := first) fun ⟨s, inS⟩ ⟨t, inT⟩ => ⟨s ∩ t, by grind⟩
      let ⟨all⟩ ← checkAll (list := unanswered.1.toList) fun c =>
        (answer? unanswered c <|> symmetries.findSome? (answerImage? unanswered c)).elim
          (throw s!"the move {b.name c} has no reply") pure
      pure ⟨fun makes => makes.first.elim fun c makes =>
        all c (by simpa using unanswered.2 c makes) makes⟩
  return ⟨sets, cellsOf sets, mem_cellsOf, holds⟩

end Shield

/-- We hold if a defence stops all that they could still complete. -/
def Defence.checkHolds {g : Game} (defence : Defence) (b : Board g) (ours theirs : CellSet) :
    Checked (g.Achieves .hold .theirs ours theirs) := do
  let ⟨stops⟩ ← defence.stops ((b.live .ours theirs ours).map fun line => .ofList (line.need theirs))
  return ⟨fun wins => defence.holds <| Makes.easier (harder := stops) <|
    Game.Wins.makes (turn := .ours) wins fun line mem live =>
      ⟨_, List.mem_map_of_mem (b.mem_live mem live), by grind⟩⟩
