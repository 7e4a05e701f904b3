import Lean.Data.Json.Parser
import Lean.Data.Json.FromToJson.Basic
import Std.Data.HashMap
import Linesum.Certificate
import Linesum.Notation

/-! Reading the rows of `linesum table export`. A fault here can only get a true proof refused. -/

open Lean (Json FromJson)

private def Lean.Json.field (row : Json) (key : String) (α) [FromJson α] : Except String α :=
  (row.getObjValAs? α key).mapError fun _ => s!"`{key}` is missing or malformed"

/-- Each cell by its name, and each token by the text that linesum writes for it. -/
structure Names where
  cells : Std.HashMap String Nat
  tokens : Std.HashMap ByteArray Token

namespace Names

def new (sides : List Nat) : Names :=
  let cells := (List.range sides.prod).map fun c => (cellName sides c, c)
  let tokens := [("\"seen\"", Token.seen), ("\"pass\"", .pass), ("\"end\"", .stop)] ++
    cells.flatMap fun (name, c) => [true, false].flatMap fun flag =>
      [(s!"\{\"kept\":{flag},\"move\":\"{name}\"}", .move c flag),
       (s!"\{\"general\":{flag},\"reply\":\"{name}\"}", .reply c flag)]
  ⟨.ofList cells, .ofList (tokens.map fun (text, token) => (text.toUTF8, token))⟩

def cell (names : Names) (name : String) : Except String Nat :=
  names.cells[name]?.elim (throw s!"the board has no cell {name}") pure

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

def readHeader (text : String) : Except String Header := do
  let row := (Json.parse text).toOption.getD .null
  unless (row.field "type" String).toOption = "claim" do
    throw "this is not a proof, which starts with its claim"
  let rules ← row.field "rules" (List String)
  match rules.filter (· ≠ "exact") with
  | [] => pure ()
  | [rule] => throw s!"the rule {rule} is not covered"
  | rules => throw s!"the rules {" and ".intercalate rules} are not covered"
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

/-- Takes the tokens out of a row, if they are written just as linesum writes them. A large proof is
nearly all tokens, and the JSON parser takes many times as long for them. -/
private def cutTokens (names : Names) (row : String) : Option (String × Array Token) := do
  let key := "\"tokens\":["
  let first := (← row.find? key).offset.byteIdx + key.length
  let bytes := row.toUTF8
  let mut tokens := #[]
  let mut start := first
  while bytes[start - 1]? != some ']'.toUInt8 do
    let last := if (← bytes[start]?) = '{'.toUInt8 then '}'.toUInt8 else '"'.toUInt8
    let stop := (← bytes.findIdx? (· = last) (start + 1)) + 1
    tokens := tokens.push (← names.tokens[bytes.extract start stop]?)
    guard ((← bytes[stop]?) ∈ [','.toUInt8, ']'.toUInt8])
    start := stop + 1
  return (← String.fromUTF8? (bytes.extract 0 first ++ bytes.extract (start - 1) bytes.size), tokens)

structure Row where
  json : Json
  /-- The tokens that have been cut from it. -/
  tokens : Array Token

def Row.parse (names : Names) (text : String) : Except String Row := do
  let (text, tokens) := (cutTokens names text).getD (text, #[])
  return { json := ← Json.parse text, tokens }

def Row.part? (row : Row) : Option Nat := (row.json.field "in_part" Nat).toOption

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
  let (_, theirs, ours) ← readPosition names.cells.size row
  let aim ← match ← row.field "aim" String with
    | "win" => pure Aim.win
    | "hold" => pure .hold
    | aim => throw s!"the aim {aim} is not covered"
  return { aim, ours := .ofList ours, theirs := .ofList theirs }

/-- Adds a row. The steps arrive with the fewest stones first, and so end up with those last. -/
def Certificate.read (certificate : Certificate) (names : Names) (row : Row) :
    Except String Certificate := do
  let ⟨row, cut⟩ := row
  let expectId (id : Nat) : Except String Unit := do
    unless (← row.field "id" Nat) = id do throw s!"the id should be {id}"
  match ← row.field "type" String with
  | "tree" =>
    expectId certificate.trees.size
    let ours ← names.set (← row.field "ours" _)
    let theirs ← names.set (← row.field "theirs" _)
    let tokens := cut ++ (← (← row.field "tokens" (Array Json)).mapM (readToken names))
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
