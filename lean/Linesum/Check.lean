import Linesum.Step

/-! The checker, and the theorem that what it accepts is true. -/

abbrev Claim.game (claim : Claim) : Game := .inARow claim.sides claim.k claim.exact

/-- Checks every shield, tree and step, and adds the steps' situations to what is `known`. -/
def Certificate.check (certificate : Certificate) (claim : Claim) (known : Facts claim.game) :
    Except String (Context claim.game) := do
  let board ← Board.new claim.game claim.sides
  let symmetries := board.symmetries
  let shields ← certificate.shields.foldlM (init := #[]) fun shields shield =>
    shields.push <$> within s!"in shield {shields.size}" (shield.check board symmetries shields)
  let trees ← certificate.trees.mapIdxM fun id tree => within s!"in tree {id}" (tree.check board)
  certificate.steps.foldlM (init := { board, symmetries, shields, trees, facts := known })
    fun ctx (s, step) => do
      let fact ← within s!"at {positionText claim.sides s.ours.toList s.theirs.toList}, \
        with our stones as x and o to move" (ctx.checkStep s step)
      return { ctx with facts := ctx.facts.insert s fact }

private def prove (claim : Claim) (known : Facts claim.game) (certificate : Certificate) :
    Checked claim.Holds := do
  let ctx ← certificate.check claim known
  let ⟨small⟩ ← require (∀ c ∈ claim.mover ++ claim.other, c < 512) "a stone is off the board"
  let mover := CellSet.ofList claim.mover
  let other := CellSet.ofList claim.other
  have same : mover.stones = (· ∈ claim.mover) ∧ other.stones = (· ∈ claim.other) := by
    constructor <;> funext <;> grind
  let byMover (aim) : Checked (claim.game.Achieves aim .ours mover other) :=
    match certificate.opening with
    | some c => ctx.checkMove aim mover other c
    | none => (ctx.full? aim mover other).elim (throw "the first move is missing") pure
  let byOther (aim) : Checked (claim.game.Achieves aim .theirs other mover) :=
    (ctx.find? aim other mover).elim (throw "no step is for the claim's position") pure
  match result : claim.result with
  | .win =>
    let ⟨wins⟩ ← byMover .win
    return ⟨by simpa only [Claim.Holds, result, same, Game.Achieves] using wins⟩
  | .loss =>
    let ⟨wins⟩ ← byOther .win
    return ⟨by simpa only [Claim.Holds, result, same, Game.Achieves] using wins⟩
  | .draw =>
    let ⟨first⟩ ← byOther .hold
    let ⟨second⟩ ← byMover .hold
    return ⟨by simpa only [Claim.Holds, result, same, Game.Achieves, Turn.flip]
      using And.intro first second⟩

/-- `known` is empty, or has what `Certificate.check` made of a proof's parts. -/
def check (claim : Claim) (known : Facts claim.game) (certificate : Certificate) :
    Except String Unit :=
  (prove claim known certificate).map fun _ => ()

theorem check_sound {claim known certificate} (accepted : check claim known certificate = .ok ()) :
    claim.Holds :=
  match proven : prove claim known certificate with
  | .ok ⟨holds⟩ => holds
  | .error _ => by simp [check, proven, Except.map] at accepted
