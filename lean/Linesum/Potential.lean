import Linesum.Breaker

/-! The Erdős–Selfridge bound. A set weighs 2^-size, in units of 2^-48 and rounded up. -/

def weight (set : CellSet) : Nat := 2 ^ (48 - set.toList.length)

def potential (sets : List CellSet) : Nat := (sets.map weight).sum

def potentialThrough (sets : List CellSet) (c : Nat) : Nat := potential (sets.filter (c ∈ ·))

variable {sets : List CellSet}

private theorem weight_erase (set : CellSet) (c) :
    weight (set.erase c) ≤ weight set + if c ∈ set then weight set else 0 := by
  have : (set.erase c).toList.length = (set.toList.erase c).length :=
    List.Perm.length_eq <| (List.perm_ext_iff_of_nodup CellSet.nodup_toList
      (CellSet.nodup_toList.erase c)).2 (by grind [CellSet.nodup_toList.mem_erase_iff])
  by_cases mem : c ∈ set <;> simp [weight, this, mem, List.length_erase]
  rw [← Nat.mul_two, ← Nat.pow_succ]
  exact Nat.pow_le_pow_right (by decide) (by omega)

private theorem potential_made (sets c) :
    potential (made sets c) ≤ potential sets + potentialThrough sets c := by
  induction sets with
  | nil => simp [made, potential]
  | cons set _ ih =>
    have := weight_erase set c
    by_cases mem : c ∈ set <;> simp [made, potential, potentialThrough, mem] at * <;> omega

private theorem potential_broken (sets reply c) :
    potential (broken sets reply) + potentialThrough sets reply = potential sets ∧
      potentialThrough (broken sets reply) c ≤ potentialThrough sets c := by
  induction sets with
  | nil => simp [broken, potential, potentialThrough]
  | cons set _ ih =>
    by_cases one : reply ∈ set <;> by_cases two : c ∈ set <;>
      simp [broken, potential, potentialThrough, one, two] at * <;> omega

private theorem exists_heaviest (f : Nat → Nat) (most) (bounded : ∀ c, f c ≤ most) :
    ∃ heaviest, ∀ c, f c ≤ f heaviest := by
  induction most with
  | zero => exact ⟨0, by grind⟩
  | succ most ih =>
    by_cases reached : ∃ c, f c = most + 1
    · exact reached.elim fun c same => ⟨c, same ▸ bounded⟩
    · exact ih fun c => by have := bounded c; grind

/-- Breaker's stone on the heaviest cell removes at least what Maker's next stone adds. -/
theorem not_makes_of_light (light : ∀ c, potential sets + potentialThrough sets c < 2 ^ 48) :
    ¬Makes sets := fun makes => by
  induction makes with
  | @done sets set mem empty =>
    have : set.toList = [] := List.eq_nil_iff_forall_not_mem.2 (by simpa)
    obtain ⟨before, after, rfl⟩ := List.append_of_mem mem
    have light := light 0
    simp [potential, weight, this] at light
    omega
  | @move sets c _ ih =>
    have ⟨reply, heaviest⟩ := exists_heaviest (potentialThrough (made sets c))
      (potential (made sets c)) fun d => by have := potential_broken (made sets c) d d; omega
    refine ih reply fun d => ?_
    have := potential_broken (made sets c) reply d
    have := potential_made sets c
    have := heaviest d
    have := light c
    omega
