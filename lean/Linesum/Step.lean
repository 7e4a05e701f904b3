import Linesum.Cover
import Linesum.Dominance
import Linesum.Tree

/-! The check of one step, given the situations, shields and trees that have been checked. -/

def Situation.Achieved (s : Situation) (g : Game) : Prop := g.Achieves s.aim .theirs s.ours s.theirs

/-- Situations, each with the proof that its aim is achieved. -/
abbrev Facts (g : Game) := Std.DHashMap Situation fun s => PLift (s.Achieved g)

structure Context (g : Game) where
  board : Board g
  symmetries : List (Symmetry g)
  shields : Array Defence
  trees : Array (WonTree g)
  facts : Facts g

namespace Context
variable {g : Game} (ctx : Context g) (aim : Aim) (ours theirs : CellSet)

/-- With them to move: the game has ended as we wish, or some image of the position is a fact. -/
def find? : Option (PLift (g.Achieves aim .theirs ours theirs)) :=
  if has : g.HasLine ours then some ⟨(Game.Wins.line has).achieves⟩
  else if full : aim = .hold ∧ (ctx.board.free ours theirs).isEmpty then
    some ⟨.replies (by simp [full.1]) fun c free =>
      (CellSet.not_mem_of_isEmpty full.2 c (by simpa)).elim⟩
  else
    ctx.symmetries.findSome? fun σ =>
      (ctx.facts.get? ⟨aim, σ.image ours.toList, σ.image theirs.toList⟩).map fun ⟨fact⟩ =>
        ⟨σ.achieves fact⟩

def checkMove (c : Nat) : Checked (g.Achieves aim .ours ours theirs) := do
  let name := ctx.board.name
  let ⟨hasNone⟩ ← require (¬g.HasLine theirs) "they have a line"
  let ⟨free⟩ ← require (g.Free ours theirs c) s!"our move {name c} is on a cell that is taken"
  let some ⟨next⟩ := ctx.find? aim (ours.insert c) theirs
    | throw s!"nothing shows that our move {name c} is good"
  return ⟨.move hasNone free
    (CellSet.stones_insert (Nat.lt_of_lt_of_le free.1 ctx.board.small) ▸ next)⟩

/-- With us to move and no move to make: the board is full, and that is enough. -/
def full? : Option (PLift (g.Achieves aim .ours ours theirs)) :=
  if full : aim = .hold ∧ (ctx.board.free ours theirs).isEmpty ∧ ¬g.HasLine theirs then
    some ⟨full.1 ▸ .full full.2.2 fun c free => CellSet.not_mem_of_isEmpty full.2.1 c (by simpa)⟩
  else none

/-- A move of theirs, after which we achieve our aim. -/
abbrev Answered (g : Game) (aim : Aim) (ours theirs : CellSet) (c : Nat) :=
  PLift (g.Achieves aim .ours ours (theirs.stones.add c))

/-- Answers a move by a tree, the end of the game, a line of ours or a forcing sequence. -/
def answer? {aim ours theirs} (node : Node g ours theirs) (threats : List (Threat g ours theirs))
    (trees : List (WonTree g)) (sequences : List (Array Token)) (c : Nat)
    (free : g.Free ours theirs c) (hasNone : ¬g.HasLine (theirs.stones.add c)) :
    Option (Answered g aim ours theirs c) :=
  let real := theirs.insert c
  have same : real.stones = theirs.stones.add c :=
    CellSet.stones_insert (Nat.lt_of_lt_of_le free.1 ctx.board.small)
  let byTree (tree : WonTree g) : Option (Answered g aim ours theirs c) :=
    if bears : tree.ours = ours ∧ tree.zone.1.bears tree.ours tree.theirs real then
      some ⟨bears.1 ▸ (tree.zone.2 _ (same ▸ Zone.bears_sound bears.2) fun _ => hasNone).achieves⟩
    else none
  trees.findSome? byTree
  <|> (ctx.full? aim ours real).map (fun ⟨full⟩ => ⟨same ▸ full⟩)
  <|> threats.findSome? (fun ⟨t, isFree, has⟩ => if blocked : t = c then none else
    some ⟨.move hasNone (by grind [Game.Free, Stones.add]) (Game.Wins.line has).achieves⟩)
  <|> let node := node.afterTheirs ctx.board c free.1
    sequences.findSome? fun tokens => node.sequence? ctx.board tokens >>= byTree

/-- Answers a move as one that dominates it. -/
def dominated? {aim ours theirs} (answers : Std.DHashMap Nat (Answered g aim ours theirs)) (c : Nat)
    (free : g.Free ours theirs c) (live : Thunk { lines : List Line //
      lines = ctx.board.live .theirs ours theirs ++ ctx.board.live .ours theirs ours }) :
    Option (Answered g aim ours theirs c) :=
  let through := live.get.1.filter (c ∈ ·.cells)
  answers.toList.findSome? fun ⟨d, ⟨answered⟩⟩ =>
    if valid : (∀ line ∈ through, d ∈ line.cells) ∧ g.Free ours theirs d ∧
        ∀ line ∈ g.lines, line.flanks = [] then
      some ⟨answered.dominated valid.2.2 free valid.2.1 fun line mem isLive weak => by
        have := isLive.imp (ctx.board.mem_live mem) (ctx.board.mem_live (turn := .ours) mem)
        exact valid.1 line (by simpa [through, live.get.2, weak, and_or_left, ← or_and_right])⟩
    else none

def checkAnswers (moves : List (Nat × Nat)) (sequences : List (Array Token)) (trees : List Nat) :
    Checked (g.Achieves aim .theirs ours theirs) := do
  let b := ctx.board
  let node := Node.new g ours theirs
  let start ← Branches.start b node
  let ⟨legal⟩ ← require (start.zone.bears ours theirs theirs) "both sides have a stone on one cell"
  let trees ← trees.mapM fun id => ctx.trees[id]?.elim (throw s!"tree {id} is missing") pure
  -- A sequence that wins after a pass answers most moves, and is then played through only once.
  let trees := trees ++ sequences.filterMap (node.sequence? b)
  let threats := b.threats ours theirs g.lines fun _ => id
  let mut answers : Std.DHashMap Nat (Answered g aim ours theirs) := ∅
  for (c, reply) in moves do
    let ⟨free⟩ ← require (g.Free ours theirs c) s!"their move {b.name c} is on a cell that is taken"
    let ⟨good⟩ ← within s!"after {b.name c}" (ctx.checkMove aim ours (theirs.insert c) reply)
    answers := answers.insert c ⟨CellSet.stones_insert (Nat.lt_of_lt_of_le free.1 b.small) ▸ good⟩
  let cells := (b.free ours theirs).toList
  for ⟨c, free⟩ in cells.attachWith (g.Free ours theirs) (by simp [cells]) do
    unless answers.contains c do
      have hasNone := (start.wins theirs c (Zone.bears_sound legal) free).1
      if let some answered := ctx.answer? node threats trees sequences c free hasNone then
        answers := answers.insert c answered
  let live := Thunk.mk fun _ => ⟨_, rfl⟩
  let ⟨all⟩ ← checkAll (list := cells) fun c => do
    let ⟨free⟩ ← require (g.Free ours theirs c) ""
    (answers.get? c <|> ctx.dominated? answers c free live).elim
      (throw s!"the move {b.name c} has no answer") pure
  let ⟨goesOn⟩ ← require (cells ≠ []) "the board is full"
  return ⟨.replies (fun _ => by simpa [cells] using List.exists_mem_of_ne_nil _ goesOn)
    fun c free => all c (by simpa [cells])⟩

def checkStep (s : Situation) (step : Step) : Checked (s.Achieved g) :=
  match s, step with
  | ⟨aim, ours, theirs⟩, .answers moves sequences trees =>
    ctx.checkAnswers aim ours theirs moves sequences trees
  | ⟨aim, ours, theirs⟩, .elsewhere part =>
    (ctx.find? aim ours theirs).elim (throw s!"part {part} has no step for it") pure
  | ⟨.hold, ours, theirs⟩, .covered cover => do
    (← cover.check ctx.shields).checkHolds ctx.board ours theirs
  | ⟨.hold, ours, theirs⟩, .dead => Defence.empty.checkHolds ctx.board ours theirs
  | ⟨.win, _, _⟩, _ => throw "stopping their lines does not win"

end Context
