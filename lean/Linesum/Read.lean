import Lean.Data.Json.Parser
import Lean.Data.Json.FromToJson.Basic
import Std.Data.HashMap
import Linesum.Certificate
import Linesum.Notation

/-! Reading the rows of `linesum table export`. A fault here can only get a true proof refused. -/

open Lean (Json FromJson)

private def Lean.Json.field (row : Json) (key : String) (α) [FromJson α] : Except String α :=
  (row.getObjValAs? α key).mapError fun _ => s!"`{key}` is missing or malformed"

/-- The number of each cell, by its name. -/
abbrev Names := Std.HashMap String Nat

namespace Names

def new (sides : List Nat) : Names := .ofList ((List.range sides.prod).map fun c => (cellName sides c, c))

def cell (names : Names) (name : String) : Except String Nat :=
  names[name]?.elim (throw s!"the board has no cell {name}") pure

def set (names : Names) (cells : List String) : Except String CellSet :=
  .ofList <$> cells.mapM names.cell

def pairs (names : Names) (row : Json) (key : String) : Except String (List (Nat × Nat)) := do
  (← row.field key (List (String × String))).mapM fun (a, b) => return (← names.cell a, ← names.cell b)

end Names

/-- Whether X is to move, then the stones of the side to move and those of the other. -/
private def readPosition (size : Nat) (row : Json) : Except String (Bool × List Nat × List Nat) := do
  let marks := (← row.field "position" String).toList.filter (· ≠ '/')
  unless marks.length = size ∧ marks.all (· ∈ ['x', 'o', '.']) do
    throw "the position does not fit the board"
  let stones (mark) := marks.zipIdx.filterMap fun (m, c) => if m = mark then some c else none
  match ← row.field "turn" String with
  | "x" => return (true, stones 'x', stones 'o')
  | "o" => return (false, stones 'o', stones 'x')
  | turn => throw s!"{turn} is no side"

structure Header where
  claim : Claim
  xMoves : Bool
  opening : Option Nat

def readHeader (row : Json) : Except String Header := do
  unless (← row.field "type" String) = "claim" do throw "a proof starts with its claim"
  let rules ← row.field "rules" (List String)
  if let some rule := rules.find? (· ≠ "exact") then
    throw s!"the rule {rule} is not covered"
  let board ← row.field "board" String
  let some sides := (board.splitOn "x").mapM String.toNat? | throw s!"{board} is no board"
  let k ← row.field "k" Nat
  unless sides.length ∈ [2, 3, 4] ∧ 0 < sides.prod ∧ sides.prod ≤ 512 ∧ 0 < k ∧ k ≤ 512 do
    throw s!"{board} with k {k} is not a game of linesum's"
  let (xMoves, mover, other) ← readPosition sides.prod row
  let result ← match ← row.field "result" String with
    | "draw" => pure Result.draw
    | "x" => pure (if xMoves then .win else .loss)
    | "o" => pure (if xMoves then .loss else .win)
    | result => throw s!"{result} is no result"
  let opening ← (← row.field "opening" (Option String)).mapM (Names.new sides).cell
  return { claim := { sides, k, exact := rules ≠ [], mover, other, result }, xMoves, opening }

private def readToken (names : Names) : Json → Except String Token
  | .str "seen" => return .seen
  | .str "pass" => return .pass
  | .str "end" => return .stop
  | token => do
    if let .ok (.str cell) := token.getObjVal? "move" then
      return .move (← names.cell cell) (← token.field "kept" Bool)
    return .reply (← names.cell (← token.field "reply" String)) (← token.field "general" Bool)

private def readCover (names : Names) (row : Json) : Except String Cover := do
  let cover ← row.field "cover" Json
  return { pairs := ← names.pairs cover "pairs", shields := ← cover.field "shields" (List Nat) }

private def readStep (names : Names) (row : Json) : String → Except String Step
  | "answers" => do
    let sequences ← (← row.field "sequences" (List (Array String))).mapM fun moves =>
      moves.mapM fun name => return Token.move (← names.cell name) false
    return .answers (← names.pairs row "moves") sequences (← row.field "trees" (List Nat))
  | "covered" => .covered <$> readCover names row
  | "dead" => return .dead
  | "elsewhere" => .elsewhere <$> row.field "part" Nat
  | type => throw s!"the step {type} is not covered"

private def readSituation (names : Names) (row : Json) : Except String Situation := do
  let (_, theirs, ours) ← readPosition names.size row
  let aim ← match ← row.field "aim" String with
    | "win" => pure Aim.win
    | "hold" => pure .hold
    | aim => throw s!"the aim {aim} is not covered"
  return { aim, ours := .ofList ours, theirs := .ofList theirs }

/-- Adds a row. The steps arrive with the fewest stones first, and so end up with those last. -/
def Certificate.read (certificate : Certificate) (names : Names) (row : Json) :
    Except String Certificate := do
  let expectId (id : Nat) : Except String Unit := do
    unless (← row.field "id" Nat) = id do throw s!"the id should be {id}"
  match ← row.field "type" String with
  | "tree" =>
    expectId certificate.trees.size
    let ours ← names.set (← row.field "ours" _)
    let theirs ← names.set (← row.field "theirs" _)
    let tokens ← (← row.field "tokens" (Array Json)).mapM (readToken names)
    return { certificate with trees := certificate.trees.push { ours, theirs, tokens } }
  | "shield" =>
    expectId certificate.shields.size
    let needs ← (← row.field "needs" (List _)).mapM names.set
    let replies ← (← row.field "replies" (List Json)).mapM fun reply =>
      return (← names.cell (← reply.field "reply" String), ← readCover names reply)
    return { certificate with shields := certificate.shields.push { needs, replies } }
  | type =>
    let step ← readStep names row type
    return { certificate with steps := (← readSituation names row, step) :: certificate.steps }
