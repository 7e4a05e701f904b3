import Linesum.Game

/-! Winning and holding as two aims with the same rules of inference, and lines that are dead. -/

deriving instance DecidableEq for Turn

def Turn.flip : Turn → Turn
  | .ours => .theirs
  | .theirs => .ours

/-- To hold is to win or draw. -/
inductive Aim | win | hold
  deriving DecidableEq, Hashable

namespace Game
variable {g : Game} {aim : Aim} {turn : Turn} {us them : Stones} {line : Line} {c : Nat}

theorem Free.symm (free : g.Free us them c) : g.Free them us c := ⟨free.1, free.2.2, free.2.1⟩

/-- Both sides cannot force a win, unless both have a line already. -/
theorem Wins.exclusive (wins : g.Wins turn us them) : ¬g.Wins turn.flip them us := by
  induction wins with
  | line has => intro | .move _ hasNone _ _ => exact hasNone has
  | move c hasNone free _ ih =>
    intro
    | .line has => exact hasNone has
    | .replies _ all => exact ih (all c free.symm)
  | replies _ _ ih => intro | .move c _ free wins => exact ih c free.symm wins

def Achieves (g : Game) : Aim → Turn → Stones → Stones → Prop
  | .win, turn, us, them => g.Wins turn us them
  | .hold, turn, us, them => ¬g.Wins turn.flip them us

theorem Wins.achieves (wins : g.Wins turn us them) : g.Achieves aim turn us them :=
  match aim with
  | .win => wins
  | .hold => wins.exclusive

theorem Achieves.move (hasNone : ¬g.HasLine them) (free : g.Free us them c)
    (next : g.Achieves aim .theirs (us.add c) them) : g.Achieves aim .ours us them :=
  match aim with
  | .win => Wins.move c hasNone free next
  | .hold => fun
    | .line has => hasNone has
    | .replies _ all => next (all c free.symm)

theorem Achieves.replies (goesOn : aim = .win → ∃ c, g.Free us them c)
    (all : ∀ c, g.Free us them c → g.Achieves aim .ours us (them.add c)) :
    g.Achieves aim .theirs us them :=
  match aim with
  | .win => Wins.replies (goesOn rfl) all
  | .hold => fun | .move c _ free wins => all c free.symm wins

theorem Achieves.full (hasNone : ¬g.HasLine them) (full : ∀ c, ¬g.Free us them c) :
    g.Achieves .hold .ours us them := fun
  | .line has => hasNone has
  | .replies ⟨c, free⟩ _ => full c free.symm

/-- Some sequence of moves, however bad, completes this line for us. -/
inductive Live (g : Game) (line : Line) : Turn → Stones → Stones → Prop
  | now {turn : Turn} {us them : Stones} : line.Complete us → g.Live line turn us them
  | ours {us them : Stones} (c : Nat) : g.Free us them c → g.Live line .theirs (us.add c) them →
      g.Live line .ours us them
  | theirs {us them : Stones} (c : Nat) : g.Free us them c → g.Live line .ours us (them.add c) →
      g.Live line .theirs us them

theorem Live.unblocked (live : g.Live line turn us them) :
    (∀ c ∈ line.cells, us c ∨ g.Free us them c) ∧ ∀ c ∈ line.flanks, ¬us c := by
  induction live <;> grind [Line.Complete, Stones.add, Free]

/-- We get half of the free cells, and the odd one if it is our turn. -/
theorem Live.in_time (live : g.Live line turn us them) (free need : List Nat)
    (all : ∀ c, g.Free us them c → c ∈ free) (nodup : need.Nodup)
    (needed : ∀ c ∈ need, c ∈ line.cells ∧ ¬us c) :
    2 * need.length ≤ free.length + if turn = .ours then 1 else 0 := by
  induction live generalizing free need with
  | now complete =>
    have : need = [] := List.eq_nil_iff_forall_not_mem.2 (by grind [Line.Complete])
    simp [this]
  | ours c isFree _ ih =>
    have := ih (free.erase c) (need.erase c) (by grind [Stones.add, Free]) (nodup.erase c)
      (by grind [Stones.add, nodup.mem_erase_iff])
    have := List.length_pos_of_mem (all c isFree)
    grind
  | theirs c isFree _ ih =>
    have := ih (free.erase c) need (by grind [Stones.add, Free]) nodup needed
    have := List.length_pos_of_mem (all c isFree)
    grind

end Game
