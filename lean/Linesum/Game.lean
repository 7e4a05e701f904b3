/-! The game, and what a claim about it means. The theorem needs no other definition to be right. -/

/-- Cells are numbers. A line wins for a side that has all its `cells` and none of its `flanks`. -/
structure Line where
  (cells flanks : List Nat)

structure Game where
  size : Nat
  lines : List Line

/-- Every way to take one number from each list, with the first changing fastest. -/
def tuples : List (List Int) → List (List Int)
  | [] => [[]]
  | first :: rest => (tuples rest).flatMap fun tail => first.map (· :: tail)

/-- k in a row on a board with these sides. If `exact`, a longer run does not win. -/
def Game.inARow (sides : List Nat) (k : Nat) (exact : Bool) : Game :=
  let points := tuples (sides.map fun side => (List.range side).map Int.ofNat)
  let directions := (tuples (sides.map fun _ => [-1, 0, 1])).filter (· > sides.map fun _ => 0)
  { size := points.length
    lines := points.flatMap fun start => directions.filterMap fun direction => do
      let cell (steps : Int) := points.idxOf? (start.zipWith (· + steps * ·) direction)
      let cells ← (List.range k).mapM fun steps : Nat => cell steps
      return { cells, flanks := if exact then [-1, (k : Int)].filterMap cell else [] } }

/-- The cells that one side has. -/
abbrev Stones := Nat → Prop

def Stones.add (stones : Stones) (cell : Nat) : Stones := fun c => c = cell ∨ stones c

def Line.Complete (line : Line) (stones : Stones) : Prop :=
  (∀ c ∈ line.cells, stones c) ∧ ∀ c ∈ line.flanks, ¬stones c

def Game.HasLine (g : Game) (stones : Stones) : Prop := ∃ line ∈ g.lines, line.Complete stones

def Game.Free (g : Game) (us them : Stones) (c : Nat) : Prop := c < g.size ∧ ¬us c ∧ ¬them c

inductive Turn | ours | theirs

/-- We can force a win, from the position with this turn, our stones and theirs. -/
inductive Game.Wins (g : Game) : Turn → Stones → Stones → Prop
  | line {us them} : g.HasLine us → g.Wins .theirs us them
  | move {us them} (c) : ¬g.HasLine them → g.Free us them c →
      g.Wins .theirs (us.add c) them → g.Wins .ours us them
  | replies {us them} : (∃ c, g.Free us them c) →
      (∀ c, g.Free us them c → g.Wins .ours us (them.add c)) → g.Wins .theirs us them

inductive Result | win | draw | loss

/-- A game, the stones of the side to move and of the other, and the result for the side to move. -/
structure Claim where
  (sides : List Nat) (k : Nat) (exact : Bool) (mover other : List Nat) (result : Result)

def Claim.Holds (claim : Claim) : Prop :=
  let g := Game.inARow claim.sides claim.k claim.exact
  let moverWins := g.Wins .ours (· ∈ claim.mover) (· ∈ claim.other)
  let otherWins := g.Wins .theirs (· ∈ claim.other) (· ∈ claim.mover)
  match claim.result with
  | .win => moverWins
  | .loss => otherWins
  | .draw => ¬moverWins ∧ ¬otherWins
