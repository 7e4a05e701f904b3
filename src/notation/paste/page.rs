//! Sorts the lines of a text into rows of cells and all that surrounds them.

use super::labels::Header;
use super::line::{fields, shows_empty};
use crate::game::Side;
use crate::notation::clean::is_number;
use crate::notation::marks::{Mark, is_foreign, is_mark, is_marks, is_position};

/// What a line of text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Row,
    /// A line drawn between or around the rows.
    Rule,
    /// `-|-|-`: a rule or a row of empty cells.
    Dashes,
    Header(Header),
    /// A title, a caption or a comment.
    Prose,
    /// A lone `x` or `o` under the board.
    Turn(Side),
    Blank,
}

/// A text's lines, each with its role.
pub struct Page<'a> {
    pub lines: Vec<(Role, &'a str)>,
    /// What separates the cells of a row: a bar, a tab, a semicolon, a comma, or else spaces.
    pub separator: char,
    /// Whether empty cells have a mark, so that blanks are no cells.
    pub marks_empty: bool,
}

/// How the lines look that are rows beyond doubt.
struct Look {
    width: Option<usize>,
    height: usize,
    /// Whether the cells stand with nothing between them.
    is_compact: bool,
    /// Whether each row is drawn with its floor in it: `_X_|___|_O_`.
    has_floors: bool,
    /// Where the first row has its bars and spaces, if the rows have dashes for empty cells.
    dashed_outline: Option<String>,
}

impl<'a> Page<'a> {
    pub fn new(text: &'a str) -> Page<'a> {
        let lines = text.lines().map(|line| (first_look(line), line));
        let mut page = Page {
            lines: lines.collect(),
            separator: ' ',
            marks_empty: false,
        };
        page.separator = page.find_separator();
        let is_floor = |f: &&str| page.separator == '|' && f.len() == 3 && f.starts_with('_');
        let cells = page
            .with_role(Role::Row)
            .flat_map(|row| fields(row, page.separator));
        page.marks_empty = shows_empty(cells.filter(|field| !is_floor(field)));
        let has_dashes = page.with_role(Role::Row).any(|row| row.contains('-'));
        let first_with_bars = text.lines().find(|line| line.contains('|'));
        let first = page.with_role(Role::Row).next();
        let look = Look {
            width: first.map(|row| page.cells(row).len()),
            height: page.with_role(Role::Row).count(),
            is_compact: first.is_some_and(|row| !row.trim().contains(page.separator)),
            has_floors: first_with_bars.is_some_and(|line| line.contains('_')),
            dashed_outline: first
                .filter(|_| has_dashes && !text.contains("-1"))
                .map(outline),
        };
        for index in 0..page.lines.len() {
            let (role, line) = page.lines[index];
            page.lines[index].0 = page.second_look(role, line, &look);
        }
        if let Some(last) = page.lines.iter_mut().rfind(|(role, _)| *role == Role::Row)
            && let Ok(side) = last.1.parse()
            && look.width > Some(1)
            // As the last row of a square, it is more likely cut short.
            && look.width != Some(look.height)
            && page.marks_empty
        {
            last.0 = Role::Turn(side);
        }
        page
    }

    pub fn with_role(&self, wanted: Role) -> impl Iterator<Item = &'a str> {
        let lines = self.lines.iter().filter(move |(role, _)| *role == wanted);
        lines.map(|&(_, line)| line)
    }

    /// The one line that holds the board, unless the board is drawn on several.
    pub fn only_line(&self) -> Option<&'a str> {
        let is_drawn = |(role, _): &(Role, _)| matches!(role, Role::Header(_) | Role::Dashes);
        let holds_board = |line: &&str| {
            let words = line.split([' ', '\t', ',', ';', '"']);
            let marks = words.clone().filter(|w| !w.is_empty() && is_mark(w));
            words.clone().any(is_position) || marks.count() > 8
        };
        let mut lines: Vec<&str> = self.with_role(Role::Row).collect();
        if lines.is_empty() {
            lines.extend(self.with_role(Role::Prose).filter(holds_board));
        }
        (lines.len() == 1 && !self.lines.iter().any(is_drawn)).then(|| lines[0])
    }

    /// Whether the numbers along the edges could be cells of a matrix that has a short row, as in
    /// `1 -1 1`, `0 -1 0`, `0 1`. Real labels of columns are set in from those of rows.
    pub fn labels_may_be_cells(&self) -> bool {
        use Mark::{Empty, Number};
        let is_cells = |(role, _): &&(Role, &str)| matches!(role, Role::Row | Role::Header(_));
        let lines = self.lines.iter().filter(is_cells);
        let fields = lines.flat_map(|(_, line)| fields(line, self.separator));
        let marks = Vec::from_iter(fields.filter(|field| !field.is_empty()).map(Mark::parse));
        let codes = [
            [Number(0), Number(1), Number(-1)],
            [Number(0), Number(1), Number(2)],
            [Empty, Number(1), Number(2)],
        ];
        let fits = |code: &[Mark; 3]| marks.iter().all(|m| m.is_some_and(|m| code.contains(&m)));
        let start = |line: &str| line.find(|c: char| c.is_ascii_digit());
        let margin = self.with_role(Role::Row).filter_map(start).max();
        let is_doubtful = |&(role, line): &(Role, &str)| match role {
            Role::Header(header) => header.columns < 3 || start(line) <= margin,
            _ => false,
        };
        self.lines.iter().any(is_doubtful) && codes.iter().any(fits)
    }

    fn find_separator(&self) -> char {
        let is_cells = |(role, line): &&(Role, &str)| match role {
            Role::Row => true,
            Role::Dashes => line.contains('|'),
            // Rows whose labels are words look like prose so far.
            _ => *role == Role::Prose && line.matches('|').count() > 2,
        };
        let rows = Vec::from_iter(self.lines.iter().filter(is_cells).map(|&(_, line)| line));
        let separates = |separator: &char| match separator {
            // Tabs also indent, and trail.
            '\t' => {
                rows.iter().any(|row| row.trim().contains('\t'))
                    || rows.iter().all(|row| is_mark(row))
                        && rows.iter().any(|row| row.contains('\t'))
            }
            _ => rows.iter().filter(|row| row.contains(*separator)).count() * 2 > rows.len(),
        };
        ['|', ';', ',', '\t']
            .into_iter()
            .find(separates)
            .unwrap_or(' ')
    }

    /// A line's fields, or its characters if it is all one word.
    fn cells(&self, line: &'a str) -> Vec<&'a str> {
        match *fields(line, self.separator) {
            [word] if self.separator == ' ' => word.split_inclusive(|_| true).collect(),
            ref fields => fields.to_vec(),
        }
    }

    /// A line's role, now that the look of the rows is known.
    fn second_look(&self, role: Role, line: &'a str, look: &Look) -> Role {
        let cells = self.cells(line);
        let is_separated = self.separator == ' ' || line.contains(self.separator);
        let has_bars = self.separator == '|';
        let is_solid = line.contains("--") || line.contains("__");
        let widest = (look.width).map_or(usize::MAX, |width| width + usize::from(look.is_compact));
        let may_be_row = is_separated && !line.contains([':', '=']);
        match role {
            Role::Dashes if !is_separated => Role::Rule,
            Role::Dashes if look.dashed_outline == Some(outline(line)) => Role::Row,
            Role::Dashes if has_bars && line.contains('-') && !is_solid => Role::Dashes,
            Role::Dashes if has_bars && is_solid && (line.contains('-') || !look.has_floors) => {
                Role::Rule
            }
            // Among compact rows, one dash too many is more likely a slip than a rule.
            Role::Dashes if !has_bars && cells.len() > widest => Role::Rule,
            Role::Dashes => Role::Row,
            Role::Blank if self.separator == '\t' && is_separated && !self.marks_empty => Role::Row,
            Role::Row if self.marks_empty && !has_bars && cells.concat().is_empty() => Role::Blank,
            Role::Prose if may_be_row && is_flawed_row(&cells, look, has_bars) => Role::Row,
            _ => role,
        }
    }
}

/// The line with a dash for each of its cells.
fn outline(line: &str) -> String {
    line.trim().replace(|c| c != '|' && c != ' ', "-")
}

/// Whether a line with letters in it is a row all the same. Were it ignored as a title, what
/// is left would be read as a smaller board.
fn is_flawed_row(cells: &[&str], look: &Look, has_bars: bool) -> bool {
    let is_as_wide = cells.len() > 2 && look.width.is_none_or(|width| width == cells.len());
    let is_cell = |cell: &&&str| is_mark(cell) && (has_bars || !cell.is_empty());
    let marks = cells.iter().filter(is_cell).count();
    let is_capitalized =
        || cells[0] != cells[0].to_lowercase() && cells[1] != cells[1].to_uppercase();
    let completes_a_square = look.is_compact && look.height + 1 == cells.len();
    is_as_wide && (marks * 2 > cells.len() || completes_a_square && !is_capitalized())
}

/// A line's role as far as the line alone tells. `Dashes` is any line of dashes or underscores.
fn first_look(line: &str) -> Role {
    let line = line.trim();
    let is_only = |allowed: &str| line.chars().all(|c| allowed.contains(c));
    let words = || line.split(|c: char| c.is_whitespace() || "|,;\"'/".contains(c));
    let is_layer_title =
        |word: &str| word.len() > 1 && (word.starts_with(':') || word.contains('='));
    let has_row_label = words().next().is_some_and(|word| word.len() == 1);
    let is_cell = |word| Mark::parse(word).is_some();
    let unlabelled = words().skip(usize::from(has_row_label));
    if line.is_empty() {
        Role::Blank
    } else if is_only("-_| ") && !is_only("| ") {
        Role::Dashes
    } else if is_only("-_|+=─~: ") && (line.contains(['+', '─', '~', ':']) || line.contains("=="))
    {
        Role::Rule
    } else if let Some(header) = Header::parse(line) {
        Role::Header(header)
    } else if is_move_record(line) || line.contains(", k ") || words().any(is_layer_title) {
        Role::Prose
    } else if words().all(is_marks) || words().count() > 2 && words().all(is_cell) {
        Role::Row
    } else if is_foreign(&String::from_iter(unlabelled.filter(|word| !is_mark(word))))
        || line.starts_with("```")
        || line.starts_with('#') && !line.contains(['.', 'x', 'o', 'X', 'O'])
        || line.ends_with(':')
    {
        Role::Prose
    } else {
        Role::Row
    }
}

/// Whether the line is from a list of moves, as `1. X b2` is.
fn is_move_record(line: &str) -> bool {
    let is_name = |word: &str| matches!(word.as_bytes(), [b'a'..=b'z', b'1'..=b'9', ..]);
    line.split_once(". ").is_some_and(|(number, moves)| {
        is_number(number) && moves.contains(' ') && moves.split(' ').any(is_name)
    })
}
