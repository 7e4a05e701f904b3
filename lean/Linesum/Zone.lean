import Linesum.Board

/-! Zones, which say against what other stones of theirs a tree wins, and what their lines add. -/

structure Zone where
  (near far : CellSet := ∅)

namespace Zone
variable {g : Game} {zone larger : Zone} {ours theirs : CellSet} {real : Stones}

/-- Their `real` stones differ from `theirs` nowhere near. At most two are extra, and one far. -/
structure Bears (zone : Zone) (ours theirs : CellSet) (real : Stones) : Prop where
  legal : ∀ c, real c → c < 512 ∧ c ∉ ours
  near : ∀ c ∈ zone.near, real c ↔ c ∈ theirs
  far : ∀ a b, real a → real b → a ∉ theirs → b ∉ theirs → a ∈ zone.far → b ∈ zone.far → a = b
  few : ∀ a b c, real a → real b → real c → a ∉ theirs → b ∉ theirs → c ∉ theirs →
    a = b ∨ a = c ∨ b = c

def add (zone : Zone) (near far : CellSet) : Zone := ⟨zone.near ∪ near, zone.far ∪ far⟩

def addNear (zone : Zone) (cells : List Nat) : Zone := { zone with near := zone.near.insertAll cells }

def addFar (zone : Zone) (cells : List Nat) : Zone := { zone with far := zone.far.insertAll cells }

theorem Bears.shrink (bears : larger.Bears ours theirs real)
    (within : ∀ c, (c ∈ zone.near → c ∈ larger.near) ∧ (c ∈ zone.far → c ∈ larger.far) := by
      grind [Zone.add, Zone.addNear, Zone.addFar]) : zone.Bears ours theirs real :=
  { bears with
    near c mem := bears.near c ((within c).1 mem)
    far a b ra rb ea eb fa fb := bears.far a b ra rb ea eb ((within a).2 fa) ((within b).2 fb) }

theorem bears_self (disjoint : ∀ c ∈ theirs, c ∉ ours) : zone.Bears ours theirs theirs := by
  constructor <;> grind

/-- Both gain the same stone. -/
theorem Bears.reply {c} (bears : zone.Bears ours theirs real) (small : c < 512) (free : c ∉ ours) :
    zone.Bears ours (theirs.insert c) (real.add c) := by
  obtain ⟨_, _, far, few⟩ := bears
  refine ⟨by grind [Stones.add], by grind [Stones.add], fun a b => ?_, fun a b c => ?_⟩
  · have := far a b; clear far few; grind [Stones.add]
  · have := few a b c; clear far few; grind [Stones.add]

def bears (zone : Zone) (ours theirs real : CellSet) : Bool :=
  let extra := real \ theirs
  ((extra ∪ theirs \ real) ∩ zone.near ∪ real ∩ ours).isEmpty &&
    match extra.toList with
    | [] | [_] => true
    | [a, b] => a ∉ zone.far ∨ b ∉ zone.far
    | _ => false

theorem bears_sound {real : CellSet} (bears : zone.bears ours theirs real) :
    zone.Bears ours theirs real := by
  simp only [Zone.bears, Bool.and_eq_true] at bears
  obtain ⟨empty, few⟩ := bears
  have empty := CellSet.not_mem_of_isEmpty empty
  have extra (c) : c ∈ real → c ∉ theirs → c ∈ (real \ theirs).toList := by grind
  generalize (real \ theirs).toList = list at *
  refine ⟨fun c => by have := empty c; grind, fun c => by have := empty c; grind, ?_, ?_⟩ <;>
    clear empty <;> split at few <;> grind

/-- Enlarges the zone so that their next move cannot complete this line. -/
@[inline] def guard (zone : Zone) (theirs : CellSet) (line : Line) : Option Zone :=
  let need := line.need theirs
  match need with
  | [] | [_] =>
    let flanks := line.flanks.filter (· ∈ theirs)
    if flanks = [] then none else zone.addNear flanks
  | [_, _] => zone.addNear need
  | [_, _, _] => zone.addFar need
  | _ => zone

theorem Bears.need_le_three {line : Line} {c} (bears : zone.Bears ours theirs real)
    (nodup : line.cells.Nodup) (complete : line.Complete (real.add c)) :
    (line.need theirs).length ≤ 3 := by
  let extra := (line.need theirs).erase c
  have nodup : (line.need theirs).Nodup := nodup.filter _
  have mem (a) (_ : a ∈ extra) : real a ∧ a ∉ theirs := by
    have := complete.1 a; grind [Stones.add, nodup.mem_erase_iff]
  have nodup : extra.Nodup := nodup.erase c
  have : extra.length ≤ 2 := match extra, mem, nodup with
    | [], _, _ | [_], _, _ | [_, _], _, _ => by simp
    | a :: b :: c :: _, mem, nodup => by have := bears.few a b c; simp_all
  grind

theorem guard_sound {line : Line} (guard : zone.guard theirs line = some larger)
    (nodup : line.cells.Nodup) (bears : larger.Bears ours theirs real) :
    zone.Bears ours theirs real ∧ ∀ c, ¬line.Complete (real.add c) := by
  refine ⟨bears.shrink (by grind [Zone.guard, addNear, addFar]), fun c complete => ?_⟩
  have short := bears.need_le_three nodup complete
  have nodup : (line.need theirs).Nodup := nodup.filter _
  have extra (a) (_ : a ∈ line.need theirs) : a ∉ theirs ∧ (a = c ∨ real a ∧ a < 512) := by
    have := complete.1 a; have := bears.legal a; grind [Stones.add]
  have near := bears.near
  unfold Zone.guard at guard
  generalize line.need theirs = need at *
  match need with
  | [] | [_] =>
    have ⟨flank, _, _⟩ : ∃ flank ∈ line.flanks, flank ∈ theirs := by simp at guard; grind
    have := complete.2 flank
    have := near flank
    grind [addNear, Stones.add]
  | [a, b] => have := near a; have := near b; simp at extra; grind [addNear]
  | [a, b, d] =>
    have := bears.far a b; have := bears.far a d; have := bears.far b d
    simp at extra; clear near; grind (splits := 30) [addFar]
  | _ :: _ :: _ :: _ :: _ => simp at short

end Zone

/-- A position, with those lines of theirs that we have not blocked and that need at most three. -/
structure Node (g : Game) (ours theirs : CellSet) where
  short : List Line
  sound : ∀ line ∈ short, line ∈ g.lines
  complete : ∀ line ∈ g.lines, (∀ c ∈ line.cells, c ∉ ours) → (line.need theirs).length ≤ 3 →
    line ∈ short

namespace Node
variable {g : Game} {ours theirs : CellSet}

def new (g : Game) (ours theirs : CellSet) : Node g ours theirs where
  short := g.lines.filter fun line => line.cells.countP (· ∉ theirs) ≤ 3 && line.cells.all (· ∉ ours)
  sound := by grind
  complete := by grind [Line.need, List.countP_eq_length_filter]

def afterOurs (node : Node g ours theirs) (c : Nat) (_ : c < 512) : Node g (ours.insert c) theirs where
  short := node.short.filter (·.cells.all (· ≠ c))
  sound := by have := node.sound; grind
  complete := by have := node.complete; grind

def afterTheirs (node : Node g ours theirs) (b : Board g) (c : Nat) (_ : c < g.size) :
    Node g ours (theirs.insert c) where
  short := (b.through c).filter (fun line =>
    line.cells.all (· ∉ ours) && line.cells.countP (· ∉ theirs) = 4) ++ node.short
  sound := by have := node.sound; grind [b.mem_through]
  complete line mem unblocked short := by
    have nodup : (line.need theirs).Nodup := (b.nodup line mem).filter _
    have : line.need (theirs.insert c) = (line.need theirs).erase c := by
      have := b.small
      simp only [nodup.erase_eq_filter]
      simp only [Line.need, List.filter_filter]
      exact List.filter_congr (by grind)
    have : line.cells.countP (· ∉ theirs) = (line.need theirs).length :=
      List.countP_eq_length_filter
    have := node.complete line mem unblocked
    have := b.mem_through (line := line) (c := c)
    grind

/-- The zone within which no move of theirs completes a line, unless one does already. -/
def guard (node : Node g ours theirs) : Option Zone :=
  node.short.foldlM (Zone.guard · theirs) {}

theorem guard_sound {node : Node g ours theirs} (b : Board g) {zone real c}
    (guard : node.guard = some zone) (bears : zone.Bears ours theirs real) (free : c ∉ ours) :
    ¬g.HasLine (real.add c) := fun ⟨line, mem, complete⟩ => by
  have all (lines : List Line) (start : Zone) (nodup : ∀ line ∈ lines, line.cells.Nodup)
      (guard : lines.foldlM (Zone.guard · theirs) start = some zone) :
      start.Bears ours theirs real ∧ ∀ line ∈ lines, ¬line.Complete (real.add c) := by
    induction lines generalizing start with
    | nil => simp_all
    | cons first rest ih =>
      obtain ⟨next, guard, others⟩ := Option.bind_eq_some_iff.1 guard
      have ⟨bears, others⟩ := ih next (by grind) others
      have ⟨bears, first⟩ := Zone.guard_sound guard (by grind) bears
      exact ⟨bears, List.forall_mem_cons.2 ⟨first c, others⟩⟩
  refine (all _ _ (fun _ mem => b.nodup _ (node.sound _ mem)) guard).2 line ?_ complete
  refine node.complete line mem (fun a mem => ?_) (bears.need_le_three (b.nodup _ mem) complete)
  exact (complete.1 a mem).elim (· ▸ free) fun real => (bears.legal a real).2

end Node
