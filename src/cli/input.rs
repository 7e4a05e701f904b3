//! Text from files and pipes, however it was saved.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The source with no byte order mark, and as UTF-8 if it is UTF-16. Other bytes pass unchanged,
/// since a record may declare its own charset.
pub fn decoded(source: impl Read) -> io::Result<impl BufRead> {
    const BUFFER: usize = 64 * 1024;
    let mut source = BufReader::with_capacity(BUFFER, source);
    let unmarked = match source.fill_buf()? {
        [1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    };
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(unmarked)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source);
    Ok(BufReader::with_capacity(BUFFER, decoder))
}

/// Cuts a stream into lines, whether they end in LF, CRLF or CR.
pub struct Lines {
    line: Vec<u8>,
    longest: usize,
    follows_return: bool,
}

impl Lines {
    /// Lines are cut off after `longest` bytes, so that no input can fill the memory.
    pub fn new(longest: usize) -> Lines {
        Lines {
            line: Vec::new(),
            longest,
            follows_return: false,
        }
    }

    /// Takes the stream's next bytes, and passes on each line that they complete.
    pub fn feed(&mut self, bytes: &[u8], mut each: impl FnMut(String)) {
        self.feed_bytes(bytes, |line| {
            each(String::from_utf8_lossy(line).into_owned())
        });
    }

    /// Likewise, with the lines undecoded.
    pub fn feed_bytes(&mut self, bytes: &[u8], mut each: impl FnMut(&[u8])) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n' || byte == b'\r') {
            let follows_return =
                std::mem::replace(&mut self.follows_return, piece.ends_with(b"\r"));
            match piece {
                b"\n" if follows_return => {}
                [text @ .., b'\n' | b'\r'] => {
                    self.keep(text);
                    each(&self.line);
                    self.line.clear();
                }
                text => self.keep(text),
            }
        }
    }

    /// The last line, if it has no line end.
    pub fn finish(self) -> Option<String> {
        (!self.line.is_empty()).then(|| String::from_utf8_lossy(&self.line).into_owned())
    }

    /// The start of a line that has not ended yet.
    pub fn rest(&self) -> &[u8] {
        &self.line
    }

    fn keep(&mut self, text: &[u8]) {
        let room = self.longest - self.line.len();
        self.line.extend_from_slice(&text[..text.len().min(room)]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_the_same_wherever_the_stream_is_cut() {
        let text = b"one\r\ntwo\r\rfour\n\na long line\r\nend";
        for size in 1..=text.len() {
            let (mut cutter, mut lines) = (Lines::new(6), Vec::new());
            for bytes in text.chunks(size) {
                cutter.feed(bytes, |line| lines.push(line));
            }
            lines.extend(cutter.finish());
            assert_eq!(lines, ["one", "two", "", "four", "", "a long", "end"]);
        }
    }
}
