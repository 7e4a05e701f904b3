import Linesum.Check
import Linesum.Read

/-! Checks the exported proof on standard input, and prints its claim. -/

/-- The claim in words. Only one that holds can be given. -/
def describe (claim : Claim) (_ : claim.Holds) (xMoves : Bool) : String :=
  let (mover, other) := if xMoves then ("X", "O") else ("O", "X")
  let (x, o) := if xMoves then (claim.mover, claim.other) else (claim.other, claim.mover)
  let result := match claim.result with
    | .win => s!"{mover} wins"
    | .loss => s!"{other} wins"
    | .draw => "neither side can force a win"
  let board := "x".intercalate (claim.sides.map toString)
  let start := if x = [] ∧ o = [] then "the empty board" else positionText claim.sides x o
  s!"Proven: on {board}, with {if claim.exact then "exactly " else ""}{claim.k} in a row, \
    from {start} with {mover} to move, {result}."

def orFail {α} (place : String) (result : Except String α) : IO α :=
  IO.ofExcept (within place result)

/-- Checks a part, and adds what the root leaves to it. The rest of it is not kept. -/
def addPart (claim : Claim) (root part : Certificate) (number : Nat) (known : Facts claim.game) :
    IO (Facts claim.game) := do
  let left := root.steps.filter fun | (_, .elsewhere n) => n = number | _ => false
  let part := { part with steps := part.steps ++ left }
  let ctx ← orFail s!"in part {number}" (part.check claim ∅)
  return left.foldl (init := known) fun known (s, _) => (ctx.facts.get? s).elim known (known.insert s)

def run (input : IO.FS.Stream) : IO String := do
  let first ← input.getLine
  if first.isEmpty then throw (.userError "there is no proof to read")
  let { claim, xMoves, opening } ← IO.ofExcept (readHeader first)
  let names := Names.new claim.sides
  let mut root : Certificate := { opening }
  let mut part : Certificate := {}
  let mut partNumber : Option Nat := none
  let mut known : Facts claim.game := ∅
  let mut rows := 1
  repeat
    let text ← input.getLine
    if text.isEmpty then break
    rows := rows + 1
    let row ← orFail s!"in row {rows}" (Row.parse names text)
    let inPart := row.part?
    if let some number := partNumber.filter (inPart ≠ some ·) then
      known ← addPart claim root part number known
      part := {}
    partNumber := inPart
    if inPart.isSome then part ← orFail s!"in row {rows}" (part.read names row)
    else root ← orFail s!"in row {rows}" (root.read names row)
  if let some number := partNumber then known ← addPart claim root part number known
  match accepted : check claim known root with
  | .ok () => return describe claim (check_sound accepted) xMoves
  | .error fault => throw (.userError fault)

def main : IO UInt32 := do
  try
    IO.println (← run (← IO.getStdin))
    return 0
  catch fault =>
    IO.eprintln s!"error: not proven: {fault}"
    return 1
