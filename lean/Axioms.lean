import Lean.Elab.Command
import Main

/-! Prints the theorem, and fails if it or the program rests on an axiom that is not Lean's own. -/

#check check_sound

open Lean in
run_meta for name in [``check_sound, ``main] do
  let axioms ← collectAxioms name
  logInfo m!"{name} depends on the axioms {axioms.toList}"
  for other in axioms.filter (· ∉ [``propext, ``Classical.choice, ``Quot.sound]) do
    throwError "{other} is not one of Lean's own axioms"
