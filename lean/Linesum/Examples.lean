import Linesum.Game

/-! Small cases of the definitions, for a reader to compare with the rules. -/

example : (Game.inARow [3, 3] 3 false).lines.map (·.cells) =
    [[0, 1, 2], [0, 3, 6], [0, 4, 8], [1, 4, 7], [2, 5, 8], [3, 4, 5], [6, 4, 2], [6, 7, 8]] := by
  decide

/-- Exactly two in a row, on a row of four cells. -/
example : (Game.inARow [4, 1] 2 true).lines.map (fun line => (line.cells, line.flanks)) =
    [([0, 1], [2]), ([1, 2], [0, 3]), ([2, 3], [1])] := by
  decide

-- Qubic has (6³ - 4³) / 2 lines. Gomoku has 11 in each of 30 rows and columns, and 2 * 11² diagonal.
#guard (Game.inARow [4, 4, 4] 4 false).lines.length = 76
#guard (Game.inARow [15, 15] 5 false).lines.length = 572
