/-! Cells and positions, written as linesum writes them. -/

/-- A cell's place along each axis, from 0. -/
def coordinates : (sides : List Nat) → (cell : Nat) → List Nat
  | [], _ => []
  | side :: sides, cell => cell % side :: coordinates sides (cell / side)

def cellAt (sides coordinates : List Nat) : Nat :=
  (sides.zip coordinates).foldr (fun (side, place) rest => place + side * rest) 0

def cellName (sides : List Nat) (cell : Nat) : String :=
  let places := coordinates sides cell
  let column := places.headD 0
  let letter (i : Nat) := (Char.ofNat ('a'.toNat + i)).toString
  (if column < 26 then "" else letter (column / 26 - 1)) ++ letter (column % 26) ++
    ":".intercalate (places.tail.map fun place => toString (place + 1))

def positionText (sides x o : List Nat) : String :=
  String.join <| (List.range sides.prod).map fun cell =>
    let wrapped := if cell = 0 then [] else (coordinates sides cell).takeWhile (· = 0)
    String.ofList (wrapped.map fun _ => '/') ++
      if cell ∈ x then "x" else if cell ∈ o then "o" else "."
