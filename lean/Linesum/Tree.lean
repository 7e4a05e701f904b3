import Std.Data.DHashMap
import Linesum.Certificate
import Linesum.Zone

/-! The check of a tree of threats. Each position gets a zone, with the proof that it wins there. -/

/-- A zone within which we win, provided that they have no line when it is our turn. -/
abbrev Won (g : Game) (turn : Turn) (ours theirs : CellSet) :=
  { zone : Zone // ∀ real, zone.Bears ours theirs real → (turn = .ours → ¬g.HasLine real) →
    g.Wins turn ours real }

variable {g : Game} {ours theirs : CellSet}

theorem Zone.Bears.free {zone : Zone} {real c} (bears : zone.Bears ours theirs real)
    (near : c ∈ zone.near) (free : g.Free ours theirs c) : g.Free ours real c :=
  ⟨free.1, free.2.1, mt (bears.near c near).1 free.2.2⟩

/-- Their turn, part of the way through its branches. A cell of `theirs` is unanswered until some
branch serves for a pass, since their stone may be missing from it. -/
structure Branches (g : Game) (ours theirs : CellSet) where
  zone : Zone
  unanswered : CellSet
  wins : ∀ real c, zone.Bears ours theirs real → g.Free ours real c →
    ¬g.HasLine (real.add c) ∧ (c ∉ unanswered → g.Wins .ours ours (real.add c))

namespace Branches

def start (b : Board g) (node : Node g ours theirs) : Except String (Branches g ours theirs) :=
  match guard : node.guard with
  | none => throw "they complete a line first"
  | some zone => return {
    zone, unanswered := b.cells \ ours
    wins _ c bears free :=
      ⟨node.guard_sound b guard bears free.2.1, by have := b.mem_cells c; grind [Game.Free]⟩ }

/-- A branch answers its own reply. -/
def reply (s : Branches g ours theirs) (r : Nat) (small : r < 512)
    (next : Won g .ours ours (theirs.insert r)) : Branches g ours theirs where
  zone := s.zone.add next.1.near next.1.far
  unanswered := s.unanswered.erase r
  wins real c bears free := by
    have ⟨hasNone, wins⟩ := s.wins real c bears.shrink free
    refine ⟨hasNone, fun answered => ?_⟩
    by_cases same : c = r
    · subst same
      exact next.2 _ (.reply bears.shrink small free.2.1) fun _ => hasNone
    · exact wins (by grind)

/-- A branch that can spare its reply answers a move on a missing stone's cell. If it is `general`,
it also answers every move that is not near, as their second extra stone. -/
def spare {own : CellSet} (s : Branches g ours theirs) (b : Board g) (general : Bool)
    (next : Won g .ours ours own)
    (spared : ∀ c, (c ∈ theirs → c ∈ own) ∧ (c ∈ own → c ∈ next.1.near → c ∈ theirs)) :
    Branches g ours theirs where
  zone := if general then s.zone.add (next.1.near ∪ next.1.far) .univ
    else s.zone.add next.1.near next.1.far
  unanswered := (if general then s.unanswered ∩ next.1.near else s.unanswered) \ theirs
  wins real c bears free := by
    have ⟨hasNone, wins⟩ := s.wins real c bears.shrink free
    refine ⟨hasNone, fun answered => ?_⟩
    by_cases before : c ∈ s.unanswered
    case neg => exact wins before
    refine next.2 _ ?_ fun _ => hasNone
    have : c < 512 ∧ c ∉ ours := ⟨Nat.lt_of_lt_of_le free.1 b.small, free.2.1⟩
    clear wins hasNone
    by_cases missing : c ∈ theirs
    · obtain ⟨legal, near, far, few⟩ : next.1.Bears ours theirs real := bears.shrink
      clear bears answered
      refine ⟨?_, ?_, fun a b => ?_, fun a b d => ?_⟩
      · clear far few; grind [Stones.add]
      · clear far few; grind [Stones.add]
      · have := far a b; clear far few; grind [Stones.add]
      · have := few a b d; clear far few; grind [Stones.add]
    · obtain ⟨rfl, _⟩ : general = true ∧ c ∉ next.1.near := by grind
      obtain ⟨legal, near, far, -⟩ := bears
      simp [Zone.add] at near far
      refine ⟨?_, ?_, fun a b => ?_, fun a b d => ?_⟩
      · clear far; grind [Stones.add]
      · clear far; grind [Stones.add]
      · have := near a; have := near b; clear far near; grind [Stones.add]
      · have one (a b) : real a → real b → a ∉ own → b ∉ own → a = b := by
          have := far a b; clear far; grind
        have := one a b; have := one a d; have := one b d
        clear far near one legal spared; grind (splits := 30) [Stones.add]

def finish (s : Branches g ours theirs) (b : Board g) : Except String (Won g .theirs ours theirs) := do
  let ⟨answered⟩ ← require (s.unanswered \ theirs).isEmpty "a move inside the tree has no answer"
  -- With no answer to a pass, none of their stones may be missing.
  let zone := if s.unanswered.isEmpty then s.zone else s.zone.add .univ .univ
  let ⟨room⟩ ← require (¬(zone.near ∩ b.free ours theirs).isEmpty) "the board fills up"
  return ⟨zone, fun real bears _ => by
    have ⟨c, mem⟩ := CellSet.exists_mem room
    refine .replies ⟨c, bears.free (by grind) (by grind)⟩ fun c free => ?_
    refine (s.wins real c bears.shrink free).2 fun unanswered => ?_
    have := CellSet.not_mem_of_isEmpty answered c
    have := bears.near c
    have := free.2.2
    have := fun empty => CellSet.not_mem_of_isEmpty (s := s.unanswered) empty c
    grind [Zone.add]⟩

end Branches

/-- A free cell that would complete a line of ours. -/
abbrev Threat (g : Game) (ours theirs : CellSet) :=
  { c // g.Free ours theirs c ∧ g.HasLine (ours.stones.add c) }

def Board.threats (b : Board g) (ours theirs : CellSet) (lines : List Line)
    (sound : ∀ line ∈ lines, line ∈ g.lines) : List (Threat g ours theirs) :=
  (lines.attachWith _ sound).filterMap fun ⟨line, mem⟩ =>
    if line.cells.any (· ∈ theirs) || line.cells.countP (· ∉ ours) ≠ 1 then none else
    let c := (line.need ours).headD 0
    if threat : g.Free ours theirs c ∧ line.Complete (ours.insert c) then
      some ⟨c, threat.1, line, mem,
        CellSet.stones_insert (Nat.lt_of_lt_of_le threat.1.1 b.small) ▸ threat.2⟩
    else none

/-- A threat answers every move but its block. -/
def Branches.threaten (s : Branches g ours theirs) (b : Board g) (threat : Threat g ours theirs) :
    Branches g ours theirs where
  zone := s.zone.addNear [threat]
  unanswered := s.unanswered ∩ .insert ∅ threat
  wins real c bears free := by
    obtain ⟨t, isFree, has⟩ := threat
    have ⟨hasNone, wins⟩ := s.wins real c bears.shrink free
    have small := Nat.lt_of_lt_of_le isFree.1 b.small
    have isFree := bears.free (by simp [Zone.addNear, small]) isFree
    refine ⟨hasNone, fun answered => ?_⟩
    by_cases c = t
    · exact wins (by grind)
    · exact .move t hasNone (by grind [Game.Free, Stones.add]) (.line has)

structure Walk (g : Game) where
  tokens : Array Token
  read : Nat := 0
  kept : Std.DHashMap (CellSet × CellSet) fun (ours, theirs) => Won g .ours ours theirs := ∅

abbrev WalkM (g : Game) := EStateM String (Walk g)

namespace Walk

instance : MonadLift (Except String) (WalkM g) := ⟨MonadExcept.ofExcept⟩

def next : WalkM g (Option Token) :=
  modifyGet fun walk => (walk.tokens[walk.read]?, { walk with read := walk.read + 1 })

variable (b : Board g)
  (recurse : ∀ {ours theirs}, Node g ours theirs → WalkM g (Won g .ours ours theirs))

def branch (node : Node g ours theirs) (s : Branches g ours theirs) (r : Nat) (general : Bool) :
    WalkM g (Branches g ours theirs) := do
  let ⟨free⟩ ← require (g.Free ours theirs r) s!"they play on {b.name r}, which is taken"
  let next ← recurse (node.afterTheirs b r free.1)
  let s := s.reply r (Nat.lt_of_lt_of_le free.1 b.small) next
  return if near : r ∈ next.1.near then s else s.spare b general next (by grind)

def branches (node : Node g ours theirs) (s : Branches g ours theirs) :
    (fuel : Nat) → WalkM g (Branches g ours theirs)
  | 0 => throw "the tree is malformed"
  | fuel + 1 => do
    match ← next with
    | some (.reply r general) => branches node (← branch b recurse node s r general) fuel
    | some .pass => branches node (s.spare b true (← recurse node) (by grind)) fuel
    | some .stop => return s
    | _ => throw "the tree is malformed"

def theirTurn (node : Node g ours theirs) (threats : List (Threat g ours theirs)) :
    WalkM g (Won g .theirs ours theirs) := do
  let s := threats.foldl (·.threaten b) (← Branches.start b node)
  let s ← match threats with
    | [] => branches b recurse node s (← get).tokens.size
    | first :: _ => if first.1 ∈ s.unanswered then branch b recurse node s first false else pure s
  s.finish b

/-- Only the lines through our move can hold a threat, but for those that the root has already. -/
def ourTurn (isRoot : Bool) {ours theirs} (node : Node g ours theirs) :
    (fuel : Nat) → WalkM g (Won g .ours ours theirs)
  | 0 => throw "the tree is malformed"
  | fuel + 1 => do
    match ← next with
    | some (.move c kept) =>
      let ⟨free⟩ ← require (g.Free ours theirs c) s!"we play on {b.name c}, which is taken"
      have small := Nat.lt_of_lt_of_le free.1 b.small
      let threats := b.threats _ _ (if isRoot then g.lines else b.through c)
        (by grind [b.mem_through])
      let ⟨zone, wins⟩ ← theirTurn b (ourTurn false · fuel) (node.afterOurs c small) threats
      let won : Won g .ours ours theirs := ⟨zone.addNear [c], fun real bears hasNone => by
        have free := bears.free (by simp [Zone.addNear, small]) free
        refine .move c (hasNone rfl) free (CellSet.stones_insert small ▸ wins real ?_ nofun)
        have bears : zone.Bears ours theirs real := bears.shrink
        exact { bears with legal := by have := bears.legal; have := free.2.2; grind }⟩
      if kept then modify fun walk => { walk with kept := walk.kept.insert (ours, theirs) won }
      return won
    | some .seen =>
      let some won := (← get).kept.get? (ours, theirs)
        | throw "the tree refers to a position that it has not won"
      return won
    | _ => throw "the tree is malformed"

end Walk

/-- The zone of the tree that these tokens begin with, and how many of them it has. -/
def Node.walk (node : Node g ours theirs) (b : Board g) (tokens : Array Token) :
    Except String (Won g .ours ours theirs × Nat) :=
  match Walk.ourTurn b true node g.size { tokens } with
  | .ok won walk => return (won, walk.read)
  | .error fault _ => throw fault

structure WonTree (g : Game) where
  (ours theirs : CellSet)
  zone : Won g .ours ours theirs

/-- A forcing sequence is a tree that may be won before its end. -/
def Node.sequence? (node : Node g ours theirs) (b : Board g) (tokens : Array Token) :
    Option (WonTree g) :=
  (node.walk b tokens).toOption.map fun (zone, _) => ⟨_, _, zone⟩

def Tree.check (tree : Tree) (b : Board g) : Except String (WonTree g) := do
  let (zone, read) ← (Node.new g tree.ours tree.theirs).walk b tree.tokens
  unless read = tree.tokens.size do throw "the tree is malformed"
  return ⟨_, _, zone⟩
