import Linesum.Game

/-! Sets of cells below 512, as bits. `Nat` would serve too, but its large numbers are slow. -/

structure CellSet where
  (w0 w1 w2 w3 w4 w5 w6 w7 : UInt64)
  deriving DecidableEq, Hashable

namespace CellSet
variable {s t : CellSet} {c d : Nat}

@[inline] def word (s : CellSet) (i : Nat) : UInt64 :=
  if i < 4 then
    if i < 2 then if i < 1 then s.w0 else s.w1 else if i < 3 then s.w2 else s.w3
  else if i < 6 then if i < 5 then s.w4 else s.w5 else if i < 7 then s.w6 else s.w7

@[inline] def ofWords (f : Nat → UInt64) : CellSet :=
  ⟨inline (f 0), inline (f 1), inline (f 2), inline (f 3),
   inline (f 4), inline (f 5), inline (f 6), inline (f 7)⟩

@[inline] def bit (c : Nat) : UInt64 := 1 <<< (c % 64).toUInt64

@[inline] def contains (s : CellSet) (c : Nat) : Bool := c < 512 && s.word (c / 64) &&& bit c != 0

instance : Membership Nat CellSet := ⟨fun s c => s.contains c⟩
@[inline] instance : Decidable (c ∈ s) := inferInstanceAs (Decidable (s.contains c))
instance : EmptyCollection CellSet := ⟨ofWords fun _ => 0⟩
instance : Union CellSet := ⟨fun s t => ofWords fun i => s.word i ||| t.word i⟩
instance : Inter CellSet := ⟨fun s t => ofWords fun i => s.word i &&& t.word i⟩
instance : SDiff CellSet := ⟨fun s t => ofWords fun i => s.word i &&& ~~~t.word i⟩

def univ : CellSet := ofWords fun _ => ~~~0

def insert (s : CellSet) (c : Nat) : CellSet :=
  ofWords fun i => s.word i ||| if i = c / 64 then bit c else 0

def erase (s : CellSet) (c : Nat) : CellSet := s \ insert ∅ c

def insertAll (s : CellSet) (cells : List Nat) : CellSet := cells.foldl insert s

def ofList (cells : List Nat) : CellSet := insertAll ∅ cells

def isEmpty (s : CellSet) : Bool := s = ∅

private theorem toBitVec_bit : (bit c).toBitVec = BitVec.twoPow 64 (c % 64) := by
  simp [bit, BitVec.twoPow]

private theorem mem_iff : c ∈ s ↔ c < 512 ∧ (s.word (c / 64)).toBitVec.getLsbD (c % 64) := by
  have : BitVec.twoPow 64 (c % 64) ≠ 0#64 := fun zero => by
    simpa [Nat.mod_lt] using congrArg (·.getLsbD (c % 64)) zero
  show s.contains c ↔ _
  simp [contains, ← UInt64.toBitVec_inj, toBitVec_bit, BitVec.and_twoPow, this]

private theorem mem_ofWords {f} :
    c ∈ ofWords f ↔ c < 512 ∧ (f (c / 64)).toBitVec.getLsbD (c % 64) := by
  have (i) (_ : i < 8) : (ofWords f).word i = f i := by simp only [word, ofWords, inline]; grind
  grind [mem_iff]

@[grind →] theorem lt_of_mem (mem : c ∈ s) : c < 512 := (mem_iff.1 mem).1

@[simp, grind .] theorem not_mem_empty : c ∉ (∅ : CellSet) := by
  simp [EmptyCollection.emptyCollection, mem_ofWords]

@[simp, grind =] theorem mem_univ : c ∈ univ ↔ c < 512 := by
  simp only [univ, mem_ofWords, UInt64.toBitVec_not, BitVec.getLsbD_not]
  simp [Nat.mod_lt]

@[simp, grind =] theorem mem_union : c ∈ s ∪ t ↔ c ∈ s ∨ c ∈ t := by
  simp only [Union.union, mem_ofWords]
  simp [mem_iff, and_or_left]

@[simp, grind =] theorem mem_inter : c ∈ s ∩ t ↔ c ∈ s ∧ c ∈ t := by
  simp only [Inter.inter, mem_ofWords]
  grind [mem_iff, UInt64.toBitVec_and]

@[simp, grind =] theorem mem_sdiff : c ∈ s \ t ↔ c ∈ s ∧ c ∉ t := by
  simp only [SDiff.sdiff, mem_ofWords]
  grind [mem_iff, UInt64.toBitVec_and, UInt64.toBitVec_not]

@[simp, grind =] theorem mem_insert : c ∈ s.insert d ↔ c = d ∧ d < 512 ∨ c ∈ s := by
  rw [insert, mem_ofWords, mem_iff]
  split <;> simp [toBitVec_bit, BitVec.getLsbD_twoPow] <;> grind

@[simp, grind =] theorem mem_erase : c ∈ s.erase d ↔ c ∈ s ∧ c ≠ d := by grind [erase]

@[simp, grind =] theorem mem_insertAll {cells} :
    c ∈ s.insertAll cells ↔ c ∈ cells ∧ c < 512 ∨ c ∈ s := by
  unfold insertAll
  induction cells generalizing s <;> simp [*] <;> grind

@[simp, grind =] theorem mem_ofList {cells} : c ∈ ofList cells ↔ c ∈ cells ∧ c < 512 := by
  simp [ofList]

theorem not_mem_of_isEmpty (empty : s.isEmpty) (c) : c ∉ s := by grind [isEmpty]

theorem exists_mem (nonempty : ¬s.isEmpty) : ∃ c, c ∈ s := by
  refine Classical.not_forall_not.1 fun none => nonempty ?_
  have zero (i) (_ : i < 8) : s.word i = 0 := by
    refine UInt64.toBitVec_inj.1 (BitVec.eq_of_getLsbD_eq fun j _ => ?_)
    have ⟨word, bit⟩ : (64 * i + j) / 64 = i ∧ (64 * i + j) % 64 = j := by omega
    simpa [mem_iff, word, bit, show 64 * i + j < 512 by omega] using none (64 * i + j)
  have : s = ofWords s.word := rfl
  rw [isEmpty, this]
  simp [ofWords, zero, EmptyCollection.emptyCollection]

private def words : List (Nat × List Nat) :=
  (List.range 8).map fun i => (i, List.range' (64 * i) 64)

/-- The cells in rising order. -/
def toList (s : CellSet) : List Nat :=
  words.flatMap fun (i, cells) => if s.word i = 0 then [] else cells.filter (· ∈ s)

private theorem toList_eq : s.toList = (List.range 512).filter (· ∈ s) := by
  have all : List.range 512 = words.flatMap (·.2) := by decide +kernel
  rw [all, List.filter_flatMap, toList, words, List.flatMap_map, List.flatMap_map]
  refine congrArg (List.flatMap · _) (funext fun i => ?_)
  simp only [ite_eq_right_iff, List.nil_eq, List.filter_eq_nil_iff]
  intro zero c mem
  have : c / 64 = i := by grind
  simp [mem_iff, this, zero]

@[simp, grind =] theorem mem_toList : c ∈ s.toList ↔ c ∈ s := by grind [toList_eq]

theorem nodup_toList : s.toList.Nodup := toList_eq ▸ List.nodup_range.filter _

@[coe] def stones (s : CellSet) : Stones := (· ∈ s)

instance : Coe CellSet Stones := ⟨stones⟩

@[simp, grind =] theorem stones_apply : s.stones c ↔ c ∈ s := Iff.rfl

theorem stones_insert (small : c < 512) : (s.insert c).stones = s.stones.add c := by
  funext; grind [Stones.add]

end CellSet
