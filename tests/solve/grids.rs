//! Ranges of boards, and answers as CSV.

use serde_json::json;

use super::solve;

fn words(arguments: &str) -> Vec<&str> {
    arguments.split(' ').collect()
}

#[test]
fn a_range_of_boards_is_a_grid_of_results() {
    let run = solve(&words("-b 2x2..4x3 -k 3..4 --distance exact"), "");
    let rows = Vec::from_iter(
        run.stdout
            .lines()
            .map(|row| Vec::from_iter(row.split_whitespace()).join(" ")),
    );
    assert_eq!(run.code, 0, "{}", run.stderr);
    assert_eq!(
        rows[..4],
        ["WxH, k 3", "H\\W 2 3 4", "2 - = =", "3 = = X 7"]
    );
    assert_eq!(rows[5..9], ["WxH, k 4", "H\\W 2 3 4", "2 - - =", "3 - - ="]);

    // Under gravity a board on its side is another game.
    let grid = solve(&words("-b 2x2..5x5 -k 3 --gravity --distance off"), "").stdout;
    let each = solve(&words("-b 2x2..5x5 -k 3 --gravity --json"), "");
    for answer in each.answers() {
        let (width, height) = answer["board"].as_str().unwrap().split_once('x').unwrap();
        let row = grid.lines().nth(height.parse().unwrap()).unwrap();
        let entry = &row[3 + 7 * (width.parse::<usize>().unwrap() - 2)..][..7];
        let result = answer["result"].as_str().unwrap().replace("draw", "=");
        assert!(entry.to_lowercase().contains(&result), "{answer}\n{grid}");
    }
    assert_eq!(each.answers().len(), 15);
    let cubes = solve(&words("-b 3x3x2..3x3x3 -k 3 --json"), "");
    assert_eq!(cubes.column("board"), json!(["3x3x2", "3x3x3"]));
}

#[test]
fn a_game_that_is_not_solved_in_time_is_unknown() {
    let run = solve(
        &words("-b 19x19 -k 6..6 --misere --gravity --time-limit 0.05 --csv"),
        "",
    );
    assert_eq!((run.code, run.stdout.contains(",unknown,")), (3, true));
    let run = solve(
        &words("-b 18x19..19x19 -k 6 --misere --gravity --time-limit 0.05"),
        "",
    );
    assert_eq!(
        (run.code, run.stdout.contains(" 19      ?      ?")),
        (3, true)
    );
}

#[test]
fn a_range_that_makes_no_sense_is_refused() {
    for (arguments, complaint) in [
        ("-b 5x5..4x6", "none shorter"),
        ("-b 3x3..3x3x3", "as many sides"),
        ("-k 4..3", "rising range"),
        ("-b 3x3..4x4 -k 5", "from 1 to 4"),
        ("-b 3x3..4x4 --after b2", "does not go with a position"),
    ] {
        let run = solve(&words(arguments), "");
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{arguments}");
        assert!(run.stderr.contains(complaint), "{}", run.stderr);
    }
}

#[test]
fn a_batch_comes_as_csv_that_runs_no_formula_and_reads_back() {
    let input = r#"{"position": ".../xoo/.x.", "id": "=1+1, \"so\""}
                   {"position": "xxx/xxx/xxx", "id": -2}"#;
    let run = solve(&words("--batch - --csv --all-moves"), input);
    let mut reader = csv::Reader::from_reader(run.stdout.as_bytes());
    let columns = reader.headers().unwrap().clone();
    let rows = Vec::from_iter(reader.records().map(Result::unwrap));
    let field =
        |row: usize, name| &rows[row][columns.iter().position(|column| column == name).unwrap()];
    let fields = ["id", "result", "plies", "best", "continuation"].map(|name| field(0, name));
    assert_eq!(fields, ["'=1+1, \"so\"", "x", "3", "a3", "a3 c3 a1"]);
    assert!(field(0, "move_values").starts_with("a3=x3 a1=draw"));
    assert_eq!(
        (field(1, "id"), field(1, "result"), run.code),
        ("-2", "", 1)
    );
    assert!(!field(1, "error").is_empty());

    let again = solve(&words("--batch -"), &run.stdout);
    assert_eq!(again.answers()[0]["position"], ".../xoo/.x.");
}
