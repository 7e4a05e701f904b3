//! Where an entry of a batch ends, if it runs over several lines.

/// An entry that goes on in the next line.
pub enum Extent {
    /// A row with a quoted field that is still open.
    Row,
    /// An SGF or C5 record, or JSON that is printed with line breaks. It ends with its last bracket.
    Bracketed(Brackets),
    /// A Piskvork record, which ends where the next begins.
    Piskvork,
    /// A PGN record, and whether its moves have begun. It ends at the first tag after them.
    Pgn(bool),
    /// A `game` element of RIF's XML.
    Rif,
}

impl Extent {
    /// The extent of the record or the JSON that this line begins and does not end.
    pub fn begun_by(line: &str) -> Option<Extent> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let mut brackets = match line {
            _ if is_piskvork(line) => return Some(Extent::Piskvork),
            _ if is_tag(line) => return Some(Extent::Pgn(!line.ends_with(']'))),
            _ if is_rif_game(line) => return (!line.contains("</game>")).then_some(Extent::Rif),
            _ if line.starts_with("{[C5]") => Brackets::new("{", "}", ['[', ']']),
            _ if line.starts_with("(;") => Brackets::new("(", ")", ['[', ']']),
            _ if line == "{" || line.starts_with("[{") => Brackets::new("[{", "]}", ['"', '"']),
            _ => return None,
        };
        brackets
            .stay_open(line)
            .then_some(Extent::Bracketed(brackets))
    }

    /// Whether this line begins another record, so that a damaged one does not swallow it.
    pub fn ends_before(&self, line: &str) -> bool {
        let is_root = line.trim_start().starts_with("(;") && line.contains("GM[");
        match self {
            Extent::Row => false,
            Extent::Pgn(has_moves) => *has_moves && is_tag(line.trim_start_matches('\u{feff}')),
            _ => is_root || is_piskvork(line) || is_rif_game(line) || line.starts_with("{[C5]"),
        }
    }
}

/// Whether a line starts as `[Black "` does.
fn is_tag(line: &str) -> bool {
    let name = line
        .strip_prefix('[')
        .and_then(|rest| rest.split_once(" \""));
    name.is_some_and(|(name, _)| !name.is_empty() && name.chars().all(char::is_alphanumeric))
}

pub fn is_rif_game(line: &str) -> bool {
    ["<game ", "<game>"]
        .iter()
        .any(|tag| line.trim_start().starts_with(tag))
}

fn is_piskvork(line: &str) -> bool {
    line.trim_start_matches('\u{feff}')
        .starts_with("Piskvorky ")
        && line.contains(',')
}

/// Counts brackets, but not those in quoted text.
pub struct Brackets {
    openers: &'static str,
    closers: &'static str,
    quotes: [char; 2],
    depth: isize,
    is_quoted: bool,
}

impl Brackets {
    fn new(openers: &'static str, closers: &'static str, quotes: [char; 2]) -> Brackets {
        Brackets {
            openers,
            closers,
            quotes,
            depth: 0,
            is_quoted: false,
        }
    }

    /// Takes the next line, and says whether a bracket is still open after it.
    pub fn stay_open(&mut self, line: &str) -> bool {
        let mut chars = line.chars();
        while let Some(c) = chars.next() {
            match c {
                '\\' => _ = chars.next(),
                _ if c == self.quotes[usize::from(self.is_quoted)] => self.is_quoted ^= true,
                _ if self.is_quoted => {}
                _ => {
                    self.depth += isize::from(self.openers.contains(c))
                        - isize::from(self.closers.contains(c))
                }
            }
        }
        self.depth > 0
    }
}
