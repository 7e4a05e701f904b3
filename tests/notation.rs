//! Positions and moves as people type and paste them.

use linesum::{Game, NotationError, Position, Request, Rules, Setup, Shape, Side};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const BOARD: &str = "x.o/.x./o..";
const CUBE: &str = "x../.../...//.../.o./...//.../.../.x.";

fn setup(board: &str, rules: &str) -> Setup {
    let mut setup = Setup::default();
    setup.shape = board.parse().ok();
    setup.rules = Rules::from_names(rules.split_whitespace()).unwrap();
    setup
}

/// Checks every text, and reports all that differ from the written form and turn `expected`.
#[track_caller]
fn all_read_as(expected: &str, texts: &[&str]) {
    let (written, turn) = expected.split_once(' ').unwrap_or((expected, ""));
    let fault = |text: &&str| match text.parse::<Position>() {
        Ok(read)
            if read.to_string() == written
                && turn
                    .parse()
                    .ok()
                    .is_none_or(|turn: Side| turn == read.turn()) =>
        {
            None
        }
        other => Some(format!("{text:?} gave {other:?}")),
    };
    let faults: Vec<_> = texts.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "not {expected}:\n{}", faults.join("\n"));
}

#[test]
fn one_line() {
    all_read_as(
        BOARD,
        &[
            "X.O.X.O..",
            "x-o-x-o--",
            "x_o_x_o__",
            "xbobxbobb",
            "x*o*x*o**",
            "X O X O  ",
            "x.0.x.0..",
            "x0o0x0o00",
            "102010200",
            "102/010/200",
            "102 010 200",
            "x2o4x6o89",
            "x2o/4x6/o89",
            "x1o/1x1/o2",
            "x.o|.x.|o..",
            "|x.o|.x.|o..|",
            "x.o | .x. | o..",
            "X O| X |O  ",
            "X O/ X /O  ",
            "x.o .x. o..",
            "x.o,.x.,o..",
            "x.o;.x.;o..",
            "x.o / .x. / o..",
            "x . o / . x . / o . .",
            "x . o | . x . | o . .",
            "x.o/.x./o../",
            "x,.,o;.,x,.;o,.,.",
            "x . o . x . o . .",
            "x| |o| |x| |o| | ",
            "X,,O,,X,,O,,",
            "X,,O,,X,,O,,,",
            "X\t\tO\t\tX\t\tO\t\t",
            "x;b;o;b;x;b;o;b;b;",
            "1 0 -1 0 1 0 -1 0 0",
            "1,0,-1,0,1,0,-1,0,0",
            "1, 0, −1; 0, 1, 0; −1, 0, 0",
            "1 0 -1/0 1 0/-1 0 0",
            "1 0 -1 | 0 1 0 | -1 0 0",
            "\"x.o/.x./o..\"",
            "'X O X O  '",
            "`x.o.x.o..`",
            "  x.o/.x./o..  \n",
            "x.o\\n.x.\\no..",
            "ｘ．ｏ/.x./o..",
            "х.о/.х./о..",
            "❌⬜⭕⬜❌⬜⭕⬜⬜",
            "❌ ⬜ ⭕ ⬜ ❌ ⬜ ⭕ ⬜ ⬜",
        ],
    );
}

#[test]
fn names_and_labels_around_a_line() {
    all_read_as(
        BOARD,
        &[
            "Position: x.o/.x./o..",
            "board = \"x.o.x.o..\";",
            "x.o/.x./o.. # the fork",
            "x.o/.x./o..,draw",
            "17,x.o/.x./o..,1",
            "x,b,o,b,x,b,o,b,b,negative",
            "x\tb\to\tb\tx\tb\to\tb\tb\tfalse",
            "\"x\",\"b\",\"o\",\"b\",\"x\",\"b\",\"o\",\"b\",\"b\",\"not won\"",
            "x, b, o, b, x, b, o, b, b, negative,",
            "first game;x;b;o;b;x;b;o;b;b",
            "1,0,-1,0,1,0,-1,0,0,draw",
            "X,,O,,X,,O,,,draw",
            "x b o b x b o b b negative",
            "x.o .x. o.. draw",
            "A puzzle\nx.o/.x./o..\n",
            "TL,TM,TR,ML,MM,MR,BL,BM,BR,class\nx,b,o,b,x,b,o,b,b,negative\n",
        ],
    );
}

#[test]
fn a_stated_turn() {
    all_read_as(
        "x.o/.x./o.. o",
        &[
            "x.o/.x./o.. o",
            "x1o/1x1/o2 O",
            "x1o/1x1/o2 o 5",
            "x.o.x.o.. o",
            "x.o .x. o.. o",
            "o x.o/.x./o..",
            "x.o/.x./o.. O to move",
            "O to move: x.o/.x./o..",
            "x.o/.x./o.. (O to play)",
            "O's turn\nx.o\n.x.\no..",
            "x.o\n.x.\no..\nTurn: O",
            "x.o\n.x.\no..\no\n",
            "[[1,0,-1],[0,1,0],[-1,0,0]] o",
            "Next player: O\n[1,0,2,0,1,0,2,0,0]",
            r#"{"board": [["X","","O"],["","X",""],["O","",""]], "turn": "O"}"#,
            r#"{"position": "x.o/.x./o..", "turn": "o", "k": 3}"#,
        ],
    );
}

#[test]
fn plain_rows() {
    all_read_as(
        BOARD,
        &[
            "x.o\n.x.\no..",
            "\u{feff}\r\nX.O\r\n.X.\r\nO..\r\n\r\n",
            "x.o\r.x.\ro..\r",
            "\tx.o\n\t.x.\n\to..",
            "x.o  \n.x. \no..\t\n",
            "x.o\n\n.x.\n\no..\n",
            "x.o\n\n.x.\no..",
            "x.o/\n.x./\no..",
            "x . o\n. x .\no . .",
            "x  -  o\n-  x  -\no  -  -",
            "x _ o\n_ x _\no _ _",
            "X O\n X\nO",
            "X O\n X \nO  \n   \n",
            "X O\n X\nO",
            "X   O\n  X\nO",
            "102\n010\n200",
            " 1  0 -1\n 0  1  0\n-1  0  0",
            "X 2 O\n4 X 6\nO 8 9",
            "X 8 O\n4 X 6\nO 2 3",
            "```\nx.o\n.x.\no..\n```",
            "```text\nx.o\n.x.\no..\n```",
            "# 12\nx.o\n.x.\no..",
            "Board\n=====\nx.o\n.x.\no..\nWho wins?",
            "Game (easy)\nx.o\n.x.\no..",
            "Move 4:\nx . o\n. x .\no . .",
            "x . o\n-----\n. x .\n-----\no . .",
            "\x1b[1;36mX\x1b[0m.O\n.X.\nO..",
            "x\u{a0}.\u{a0}o\n. x .\no . .",
            "❌⬜⭕\n⬜❌⬜\n⭕⬜⬜",
            "✖\u{fe0f}⬛⭕\u{fe0f}\n⬛✖\u{fe0f}⬛\n⭕\u{fe0f}⬛⬛",
            "❌2\u{fe0f}\u{20e3}⭕\n4\u{fe0f}\u{20e3}❌6\u{fe0f}\u{20e3}\n⭕8\u{fe0f}\u{20e3}9\u{fe0f}\u{20e3}",
            "\"x.o\",\n\".x.\",\n\"o..\",",
            "x\n.\no\n.\nx\n.\no\n.\n.",
        ],
    );
    all_read_as(
        "x../.../..o",
        &[
            "x--\n---\n--o",
            "x - -\n- - -\n- - o",
            "x__\n___\n__o",
            "X  \n   \n  O",
            "x|-|-\n-|-|-\n-|-|o",
            "x|_|_\n_|_|_\n_|_|o",
        ],
    );
    all_read_as(
        ".../.../...",
        &[
            "---\n---\n---",
            "- - -\n- - -\n- - -",
            "3/3/3",
            "---------",
            "1 2 3\n4 5 6\n7 8 9",
            "1|2|3\n-+-+-\n4|5|6\n-+-+-\n7|8|9",
            "   |   |\n---+---+---\n   |   |\n---+---+---\n   |   |",
            ",,\n,,\n,,",
            "[[0,0,0],[0,0,0],[0,0,0]]",
            "[0,1,2,3,4,5,6,7,8]",
            "[' ',' ',' ',' ',' ',' ',' ',' ',' ']",
            "[\"   \",\"   \",\"   \"]",
        ],
    );
}

#[test]
fn drawn_grids() {
    all_read_as(
        BOARD,
        &[
            " X |   | O\n---+---+---\n   | X |\n---+---+---\n O |   |",
            "X |   | O\n---------\n  | X |  \n---------\nO |   |  ",
            "X| |O\n-+-+-\n |X| \n-+-+-\nO| | ",
            "X| |O\n-|-|-\n |X| \n-|-|-\nO| | ",
            "X| |O\n- - -\n |X| \n- - -\nO| | ",
            " X |   | O\n---|---|---\n   | X |\n---|---|---\n O |   |",
            " X |   | O\n===========\n   | X |\n===========\n O |   |",
            "X|.|O\n.|X|.\nO|.|.",
            "|X| |O|\n| |X| |\n|O| | |",
            "  | X |   | O |\n  |   | X |   |\n  | O |   |   |",
            "+---+---+---+\n| X |   | O |\n+---+---+---+\n|   | X |   |\n+---+---+---+\n| O |   |   |\n+---+---+---+",
            "-------------\n| X |   | O |\n-------------\n|   | X |   |\n-------------\n| O |   |   |\n-------------",
            "---------\n| X _ O |\n| _ X _ |\n| O _ _ |\n---------",
            "---------\n| X   O |\n|   X   |\n| O     |\n---------",
            "+---+\n|x.o|\n|.x.|\n|o..|\n+---+",
            "╔═══╦═══╦═══╗\n║ X ║   ║ O ║\n╠═══╬═══╬═══╣\n║   ║ X ║   ║\n╠═══╬═══╬═══╣\n║ O ║   ║   ║\n╚═══╩═══╩═══╝",
            "_X_|___|_O_\n___|_X_|___\n O |   |",
            "     |     |\n  X  |  -  |  O\n_____|_____|_____\n     |     |\n  -  |  X  |  -\n_____|_____|_____\n     |     |\n  O  |  -  |  -\n     |     |",
            "   |   |\n X |   | O\n   |   |\n-----------\n   |   |\n   | X |\n   |   |\n-----------\n   |   |\n O |   |\n   |   |",
            " X | 1 | O\n---+---+---\n 3 | X | 5\n---+---+---\n O | 7 | 8",
            "[X][ ][O]\n[ ][X][ ]\n[O][ ][ ]",
            "[ X ] [   ] [ O ]\n[   ] [ X ] [   ]\n[ O ] [   ] [   ]",
            " X | . | O\n . |[X]| .\n O | . | .",
        ],
    );
    all_read_as(
        ".x./.o./...",
        &[
            "   | X |\n---+---+---\n   | O |\n---+---+---\n   |   |",
            " |X| \n |O| \n | | ",
            "| X |\n---+---+---\n   | O |\n---+---+---\n   |   |",
        ],
    );
}

#[test]
fn labelled_grids() {
    all_read_as(
        BOARD,
        &[
            "  a b c\n1 x . o\n2 . x .\n3 o . .",
            "3 x . o\n2 . x .\n1 o . .\n  a b c",
            "  1 2 3\nA x . o\nB . x .\nC o . .",
            "  0 1 2\n0 X - O\n1 - X -\n2 O - -",
            "  abc\n1 x.o\n2 .x.\n3 o..",
            "1: x.o\n2: .x.\n3: o..",
            "  A B C\n3 X . O 3\n2 . X . 2\n1 O . . 1\n  A B C",
            "1 2 3\nx . o\n. x .\no . .",
            "   0  1  2\n0  1  0 -1\n1  0  1  0\n2 -1  0  0",
            "   a   b   c\n1  X |   | O\n  ---+---+---\n2    | X |\n  ---+---+---\n3  O |   |",
            "  0 1 2\n0 X| |O\n  -----\n1  |X| \n  -----\n2 O| | ",
            "    1   2   3\n  +---+---+---+\nA | X |   | O |\n  +---+---+---+\nB |   | X |   |\n  +---+---+---+\nC | O |   |   |\n  +---+---+---+",
            "  | a | b | c\n--+---+---+---\n1 | X |   | O\n2 |   | X |\n3 | O |   |",
            "  a b c\n1|x . o\n2|. x .\n3|o . .",
        ],
    );
}

#[test]
fn markdown_tables() {
    all_read_as(
        BOARD,
        &[
            "| X |   | O |\n|:-:|:-:|:-:|\n|   | X |   |\n| O |   |   |",
            "|   |   |   |\n|---|---|---|\n| X |   | O |\n|   | X |   |\n| O |   |   |",
            "| | | |\n|-|-|-|\n|X| |O|\n| |X| |\n|O| | |",
            "| a | b | c |\n| --- | --- | --- |\n| X |   | O |\n|   | X |   |\n| O |   |   |",
            "|   | A | B | C |\n|---|---|---|---|\n| **1** | X |   | O |\n| **2** |   | **X** |   |\n| **3** | O |   |   |",
            "|   | 1 | 2 | 3 |\n|---|---|---|---|\n| 1 | X |   | O |\n| 2 |   | X |   |\n| 3 | O |   |   |",
            "| | Col 1 | Col 2 | Col 3 |\n|---|---|---|---|\n| Row 1 | X | | O |\n| Row 2 | | X | |\n| Row 3 | O | | |",
            "X | . | O\n--- | --- | ---\n. | X | .\nO | . | .",
        ],
    );
    all_read_as(
        ".../.x./...",
        &["|   |   |   |\n|---|---|---|\n|   | X |   |\n|   |   |   |"],
    );
}

#[test]
fn spreadsheets() {
    all_read_as(
        BOARD,
        &[
            "X,,O\n,X,\nO,,\n",
            "X\t\tO\r\n\tX\t\r\nO\t\t\r\n",
            "X\t\tO\n\tX\nO",
            "\"X\";\"\";\"O\"\n\"\";\"X\";\"\"\n\"O\";\"\";\"\"",
            "1,0,-1,\n0,1,0,\n-1,0,0,\n,,,\n",
            "sep=;\n1;0;-1\n0;1;0\n-1;0;0",
            "left,middle,right\nx,b,o\nb,x,b\no,b,b",
            ",0,1,2\n0,1,0,-1\n1,0,1,0\n2,-1,0,0",
            "1.0,0.0,-1.0\n0.0,1.0,0.0\n-1.0,0.0,0.0",
            "1.000e+00 0.000e+00 -1.000e+00\n0.000e+00 1.000e+00 0.000e+00\n-1.000e+00 0.000e+00 0.000e+00",
        ],
    );
    all_read_as("x../.../..o", &["X\t\t\n\t\t\n\t\tO", "X;;\n;;\n;;O"]);
    all_read_as(".../.x./...", &["\t\t\n\tX\t\n\t\t\n", "   \n X \n   "]);
}

#[test]
fn lists_from_programs() {
    all_read_as(
        BOARD,
        &[
            "[[1,0,-1],[0,1,0],[-1,0,0]]",
            "[1, 0, 2, 0, 1, 0, 2, 0, 0]",
            "[+1, 0, -1, -0, +1, 0, -1, 0, 0,]",
            "[1,null,-1,null,1,null,-1,null,null]",
            "let board = [\n  [1, 0, -1], // the top row (0)\n  [0, 1, 0],\n  [-1, 0, 0],\n];",
            "np.array([[1, 0, -1], [0, 1, 0], [-1, 0, 0]], dtype=np.int8)",
            "[[ 1.  0. -1.]\n [ 0.  1.  0.]\n [-1.  0.  0.]]",
            "tensor([[ 1,  0, -1],\n        [ 0,  1,  0],\n        [-1,  0,  0]], device='cpu')",
            "[['X' ' ' 'O']\n [' ' 'X' ' ']\n ['O' ' ' ' ']]",
            "array([['X', '', 'O'],\n ['', 'X', ''],\n ['O', '', '']], dtype='<U1')",
            "((1, 0, -1), (0, 1, 0), (-1, 0, 0))",
            "int board[3][3] = {{1,0,2},{0,1,0},{2,0,0}};",
            "[1 0 -1; 0 1 0; -1 0 0]",
            "vec![vec![Some(X), None, Some(O)], vec![None, Some(X), None], vec![Some(O), None, None]]",
            "[Cell::X, Cell::Empty, Cell::O, Cell::Empty, Cell::X, Cell::Empty, Cell::O, Cell::Empty, Cell::Empty]",
            "['X', '-', 'O']\n['-', 'X', '-']\n['O', '-', '-']",
            "[1, 0, -1],\n[0, 1, 0],\n[-1, 0, 0]",
            "[X,,O,,X,,O,,,]",
            "[“X”, “”, “O”, “”, “X”, “”, “O”, “”, “”]",
            "['X', '2', 'O', '4', 'X', '6', 'O', '8', '9']",
            "['X', 0, 'O', 0, 'X', 0, 'O', 0, 0]",
            "[\"X\",undefined,\"O\",null,\"X\",null,\"O\",null,null]",
            "[\"x.o\", \".x.\", \"o..\"]",
            "[\"X O\", \" X \", \"O  \"]",
            "[\"x . o\", \". x .\", \"o . .\"]",
            "[x.o, .x., o..]",
            "[\"x.o/.x./o..\"]",
            "[\"102\",\"010\",\"200\"]",
            ">>> board\n[[1, 0, -1], [0, 1, 0], [-1, 0, 0]]",
            "Out[3]: [1, 0, -1, 0, 1, 0, -1, 0, 0]",
            "\"[1, 0, -1, 0, 1, 0, -1, 0, 0]\",draw",
            "{\"squares\": [1,0,2,0,1,0,2,0,0]}",
            "const board: number[][] = [[1,0,-1],[0,1,0],[-1,0,0]];",
        ],
    );
}

#[test]
fn other_shapes() {
    all_read_as(
        CUBE,
        &[
            "x..\n...\n...\n\n...\n.o.\n...\n\n...\n...\n.x.",
            "Layer 1\nx..\n...\n...\nLayer 2\n...\n.o.\n...\nLayer 3\n...\n...\n.x.",
            "z=0\nx..\n...\n...\n\nz=1\n...\n.o.\n...\n\nz=2\n...\n...\n.x.",
            "x.. ... ...\n... .o. ...\n... ... .x.",
            "x . .   . . .   . . .\n. . .   . o .   . . .\n. . .   . . .   . x .",
            "x . . | . . . | . . .\n. . . | . o . | . . .\n. . . | . . . | . x .",
            "x2/3/3//3/1o1/3//3/3/1x1",
            "[[[ 1  0  0]\n  [ 0  0  0]\n  [ 0  0  0]]\n\n [[ 0  0  0]\n  [ 0 -1  0]\n  [ 0  0  0]]\n\n [[ 0  0  0]\n  [ 0  0  0]\n  [ 0  1  0]]]",
            "[[\"x..\",\"...\",\"...\"],[\"...\",\".o.\",\"...\"],[\"...\",\"...\",\".x.\"]]",
        ],
    );
    all_read_as(
        "...../...../..o../.xx..",
        &[
            "5/5/2o2/1xx2",
            "⚪⚪⚪⚪⚪\n⚪⚪⚪⚪⚪\n⚪⚪🟡⚪⚪\n⚪🔴🔴⚪⚪",
            "| | | | | |\n| | | | | |\n| | |O| | |\n| |X|X| | |\n-----------\n 1 2 3 4 5",
            ". . . . .\n. . . . .\n. . o . .\n. x x . .\n1 2 3 4 5",
            "[0,0,0,0,0,\n 0,0,0,0,0,\n 0,0,2,0,0,\n 0,1,1,0,0]",
            "-----\n-----\n--o--\n-xx--",
        ],
    );
    all_read_as("............/.....x......", &["12/5x6"]);
    all_read_as(
        "xox/xoo/oxx",
        &[
            "xox xoo oxx",
            "x o x\nx o o\no x x",
            "x o x x o o o x x",
            "x0x/x00/0xx",
            "X|O|X\n-|-|-\nX|O|O\n-|-|-\nO|X|X",
            "121/122/211",
            "xox\nxoo\noxx\n   \n",
            "xox | xoo | oxx",
            "xox / xoo / oxx ",
            "xox, xoo, oxx",
            "['x o x', 'x o o', 'o x x']",
            "xox\nxoo\noxx",
        ],
    );
}

#[test]
fn a_caption_gives_the_game_unless_the_setup_does() {
    let text = "4x3, k 2, gravity, misere: O to move\n....\n....\nx..o";
    let position: Position = text.parse().unwrap();
    assert_eq!(position.game().to_string(), "4x3, k 2, gravity, misere");
    assert_eq!(position.turn(), Side::O);
    let mut setup = Setup::default();
    setup.k = Some(3);
    assert_eq!(setup.read(text).unwrap().game().k(), 3);
    setup.turn = Some(Side::X);
    assert!(
        setup
            .read(text)
            .unwrap_err()
            .to_string()
            .contains("O is to move")
    );
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let (deep, long) = ("[".repeat(9), ".".repeat(Setup::MAX_TEXT + 1));
    let wide = "x".repeat(600) + "/.";
    let cases = [
        (" \n", "empty"),
        ("hello there", "is not a position"),
        ("4x4", "--board"),
        ("x", "has 1"),
        ("xo..", "has 4"),
        ("x.o/.z./o..", "row 2, column 2: `z`"),
        ("x.o.z.o..", "row 2, column 2: `z`"),
        ("z.o\n.x.\no..", "row 1, column 1: `z`"),
        ("x.o\n.x.\nozz", "row 3, column 2: `z`"),
        ("x . o\n. x .\no foo .", "row 3, column 2: `foo`"),
        ("x.o/.?./o..", "row 2, column 2: `?`"),
        ("A x . o\nB . x .\nC z . .", "row 3, column 1: `z`"),
        ("x.o .x. zzz", "row 3, column 1"),
        ("x.o/.x./abc", "row 3, column 1"),
        (" X | Z | O\n   | X |\n O |   |", "row 1, column 2: `Z`"),
        ("[[1,0,-1],[0,3,0],[-1,0,0]]", "row 2, column 2: `3`"),
        ("[[1,0,-1],[0,0.5,0],[-1,0,0]]", "row 2, column 2: `0.5`"),
        ("[1,0,-1,0,1,0,2,0,0]", "row 3, column 1: `2`"),
        ("x../.../...//.../.z./...", "layer 2, row 2, column 2"),
        ("x.o/.b./o..", "`b` is unclear"),
        ("X 2 O\n4 X 7\nO 8 9", "count the cells"),
        ("x.o/.x/o..", "row 2 has 2 cells, but row 1 has 3"),
        ("x.o\n.x..\no..", "row 2 has 4 cells"),
        ("xox\nox\nxox", "row 2 has 2"),
        ("[[1,0,-1],[0,1],[-1,0,0]]", "row 2 has 2"),
        ("x-o\n--\no-x", "row 2 has 2"),
        ("x-o\n----\no-x", "row 2 has 4"),
        ("x1o/1x2/o2", "row 2 has 4"),
        ("x../...//...", "layer 2 has 3x1 cells"),
        ("x.o.x.o...", "has 10"),
        ("x,b,o,b,x,b,o,b,negative", "has 8"),
        ("1,0,-1,0,1,0,-1,0,0,1", "has 10"),
        ("[[1,0,-1],[0,1,0],[-1,0,0]", "never closed"),
        ("[1,0,-1],[0,1,0],[-1,0,0]]", "never opened"),
        ("[1,0,-1]\n[0,1,0]\n-1,0,0", "outside the brackets"),
        ("[]", "cell"),
        ("x.o/.x./o..\nx../.../...", "several"),
        ("x.o\n.x.\no..\nand then\nx..\n...\n...", "between the rows"),
        ("x../.../... x", "cannot be X's turn"),
        ("x x x\n. . .\n. . .", "X has 3"),
        (&deep, "8 levels"),
        (&long, "64 KiB"),
        (&wide, "too large"),
        ("99/99/99/99/99/99", "too large"),
    ];
    let fault = |(text, cause): &(&str, &str)| match text.parse::<Position>() {
        Err(error) if error.to_string().contains(cause) => None,
        other => Some(format!(
            "{:?} gave {other:?}, not {cause}",
            &text[..text.len().min(80)]
        )),
    };
    let faults: Vec<_> = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_reading_of_an_ambiguous_text_is_named_and_can_be_chosen() {
    for (text, expected) in [
        (
            "[1,0,null,null,null,null,null,null,null]",
            ["xo./.../... x", "ox./.../... x"],
        ),
        ("x.o/.x./o..,o", ["x.o/.x./o.. o", "x.o/.x./o.. x"]),
    ] {
        let readings = expected.map(str::to_owned).to_vec();
        assert_eq!(
            text.parse::<Position>(),
            Err(NotationError::Ambiguous(readings))
        );
        expected
            .iter()
            .for_each(|reading| all_read_as(reading, &[reading]));
    }
    let table = "| | | | |\n|---|---|---|---|\n|X| | | |\n| | | |O|";
    assert!(matches!(
        table.parse::<Position>(),
        Err(NotationError::Ambiguous(_))
    ));
    assert_eq!(
        setup("4x2", "").read(table).unwrap().to_string(),
        "x.../...o"
    );
}

#[test]
fn a_given_board_shapes_flat_cells_and_must_match_rows() {
    assert_eq!(
        setup("2x3", "").read("x,b,b,b,b,o").unwrap().to_string(),
        "x./../.o"
    );
    assert_eq!(
        setup("2x2x2", "")
            .read("x.\n..\n..\n.o")
            .unwrap()
            .to_string(),
        "x./..//../.o"
    );
    for text in [
        "x../..o",
        "x..\n..o",
        "[[1,0,0],[0,0,2]]",
        r#"{"board": "3x2"}"#,
    ] {
        let error = setup("2x3", "").read(text).unwrap_err();
        assert_eq!(
            error.to_string(),
            "the position is 3x2, width first, but the board is 2x3"
        );
    }
}

fn moves(board: &str, rules: &str, text: &str) -> Result<String, String> {
    let start = setup(board, rules).empty().unwrap();
    let cells = start.read_moves(text).map_err(|error| error.to_string())?;
    let names: Vec<_> = cells
        .iter()
        .map(|&cell| start.game().shape().cell_name(cell))
        .collect();
    Ok(names.join(" "))
}

#[test]
fn lists_of_moves() {
    for text in [
        "b2 a1 c3",
        " B2, A1;c3\n",
        "b2a1c3",
        "1. b2 a1 2.c3",
        "[4, 0, 8]",
        r#"["b2", 0, {"name": "c3", "cell": 8}]"#,
        "['b2', 'a1', 'c3']",
    ] {
        assert_eq!(moves("3x3", "", text).as_deref(), Ok("b2 a1 c3"), "{text}");
    }
    for text in ["4453", "4 4 5 3", "d d e c", "d6 4 e 3", "[38, 31, 39, 37]"] {
        assert_eq!(
            moves("7x6", "gravity", text).as_deref(),
            Ok("d6 d5 e6 c6"),
            "{text}"
        );
    }
    assert_eq!(moves("12x4", "gravity", "12 1").as_deref(), Ok("l4 a4"));
    assert_eq!(
        moves("3x3x3", "gravity", "b2 b2 a1:3").as_deref(),
        Ok("b2:3 b2:2 a1:3")
    );
    assert_eq!(moves("28x2", "", "z1 AB2").as_deref(), Ok("z1 ab2"));
    for (board, rules, text, cause) in [
        ("3x3", "", "b2 5", "move 2: `5` is a bare number"),
        ("3x3", "", "[4 0]", "JSON array"),
        ("3x3", "", "b2 b2", "move 2: b2 is already taken"),
        ("3x3", "", "d1", "off the board"),
        ("3x3", "", "a0", "off the board"),
        ("3x3", "", "[9]", "no cell 9"),
        ("3x3", "", "[-1]", "neither"),
        (
            "3x3",
            "",
            "a1 b1 a2 b2 a3 b3",
            "move 6: the game is already over",
        ),
        ("3x3x3", "", "b2", "from a1:1 to c3:3"),
        ("7x6", "gravity", "48", "no column `8`"),
        ("7x6", "gravity", "1111111", "move 7: column `1` is full"),
        ("7x6", "gravity", "a1", "float"),
    ] {
        let error = moves(board, rules, text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_request_overrides_the_defaults() {
    let ask = |json: &str| {
        let request: Request = serde_json::from_str(json).unwrap();
        let position = request.position(&setup("4x4", "torus"));
        position.map_or_else(
            |error| error.to_string(),
            |position| format!("{position:?}"),
        )
    };
    assert_eq!(
        ask(r#"{"k": "3", "turn": "O", "after": [0]}"#),
        "Position(o.../..../..../...., X to move, 4x4, k 3, torus)"
    );
    assert_eq!(
        ask(r#"{"board": "3x2", "rules": ["misere"], "position": null}"#),
        "Position(.../..., X to move, 3x2, k 2, misere)"
    );
    assert!(
        ask(r#"{"game": "connect4", "after": 44}"#)
            .ends_with("...o.../...x..., X to move, 7x6, k 4, gravity)")
    );
    assert!(ask(r#"{"k": 2.5}"#).contains("whole number"));
    assert!(ask(r#"{"rules": "gravity,flat"}"#).contains("`flat` is not a rule"));
    assert!(ask(r#"{"turn": 1}"#).contains("not a side"));
}

/// A position of any shape and rules, reached by random play.
fn positions() -> impl Strategy<Value = Position> {
    let sides = prop_oneof![
        prop::collection::vec(1..=12usize, 2),
        prop::collection::vec(1..=4usize, 3..=4)
    ];
    (sides, any::<[bool; 4]>(), any::<u64>()).prop_map(|(sides, flags, seed)| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut rules = Rules::default();
        [rules.gravity, rules.misere, rules.torus] = [flags[0], flags[1], flags[2]];
        let k = rng.usize(1..=*sides.iter().max().unwrap());
        let game = Game::new(Shape::new(&sides).unwrap(), k, rules).unwrap();
        let mut position = Position::empty(&game, if flags[3] { Side::X } else { Side::O });
        for _ in 0..rng.usize(..=game.shape().cell_count()) {
            if let Some(cell) = rng.choice(position.moves().collect::<Vec<_>>()) {
                position.play(cell).unwrap();
            }
        }
        position
    })
}

/// The position's cells, nested with `join(axis, parts)` from the rows outward.
fn nested(
    position: &Position,
    marks: [&str; 3],
    join: impl Fn(usize, &[String]) -> String,
) -> String {
    let shape = position.game().shape();
    let mark = |cell| {
        marks[position
            .stone(cell)
            .map_or(2, |side| usize::from(side == Side::O))]
        .to_owned()
    };
    let mut parts: Vec<String> = shape.cells().map(mark).collect();
    for (axis, side) in shape.sides().enumerate() {
        parts = parts.chunks(side).map(|chunk| join(axis, chunk)).collect();
    }
    parts.concat()
}

/// Texts made of the pieces that the reader gives a meaning to.
fn scraps() -> impl Strategy<Value = String> {
    let scrap = r#"[xoX.\-_b012 ]{1,4}|[/|,;\t\n\r\[\](){}"'=:#+*\\]|\n\n|---|a b c|[0-9]{1,21}|(to move|None|k 3|3x3|W≤3|❌|│|─|é|\x1b\[)"#;
    prop::collection::vec(prop::string::string_regex(scrap).unwrap(), 0..40)
        .prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_form_reads_back(position in positions()) {
        let mut setup = Setup::from(position.game());
        setup.turn = Some(position.turn());
        let mut texts = vec![position.to_string(), position.to_string().replace('/', "")];
        let shape = position.game().shape();
        if shape.sides().all(|side| side > 2) {
            // The text alone gives the shape.
            setup.shape = None;
            texts.pop();
            let lists = |_, parts: &[String]| format!("[{}]", parts.join(", "));
            let lines = |between: &'static str| move |axis: usize, parts: &[String]| parts.join([between, "\n", "\n\n", "\n\n\n"][axis]);
            texts.extend([["1", "-1", "0"], ["1", "2", "0"], ["'X'", "'O'", "None"]].map(|marks| nested(&position, marks, lists)));
            texts.extend(["", " ", " | ", ",", "\t"].map(|between| nested(&position, ["X", "O", "."], lines(between))));
            texts.push(nested(&position, ["x", "o", "-"], lines("")));
            texts.push(nested(&position, ["X", "O", ""], lines(";")));
            texts.push(nested(&position, ["❌", "⭕", "⬜"], lines("")));
        }
        for text in texts {
            prop_assert_eq!(setup.read(&text), Ok(position.clone()), "{}", text);
        }
    }

    #[test]
    fn every_move_reads_back_from_its_name(position in positions()) {
        for cell in position.moves().take(20) {
            prop_assert_eq!(position.read_move(&position.game().shape().cell_name(cell)), Ok(cell));
        }
    }

    #[test]
    fn no_text_makes_the_reader_panic(texts in prop::collection::vec(prop_oneof![4 => scraps(), 1 => ".*"], 8)) {
        for text in texts {
            if let Ok(position) = text.parse::<Position>() {
                prop_assert_eq!(position.game().shape().cell_count(), position.to_string().replace('/', "").len());
            }
            _ = setup("3x3", "").read(&text);
            _ = setup("7x6", "gravity").empty().unwrap().read_moves(&text);
        }
    }
}
